import { assert, assertEquals } from "@std/assert";
import { dirname, join, resolve } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { runProcess } from "../core/base/process/spawn.ts";
import { statOf } from "../core/base/store/paths.ts";
import { sourceFiles } from "./sources.ts";
import { denoDir } from "./testing/deno_dir.ts";
import { REPOSITORY, SHARED } from "./testing/sandbox.ts";

const TOP_LEVEL = "cli gates core evals tools docs deno.json deno.lock README.md CHANGELOG.md LICENSE".split(" ");
const MAY_IMPORT = { cli: ["cli", "gates", "core"], gates: ["gates", "core"], core: ["core"] };
/** Each imports only from those before it. */
const CORE = "base host cases rules work mine deliver measure inspect upkeep".split(" ");
const PRINT_OR_EXIT = /^(console\.|(Deno|process)\.(stdout|stderr|exit|exitCode)$)/;
const SYSTEM = /^(build\.os|process\.platform)$/;
const ARGV = /^(Deno\.args|process\.argv)$/;

const read = (path) => Deno.readTextFileSync(join(REPOSITORY, path));
const layerOf = (path) => path.split("/")[0];

/** The files that a module imports and the `object.property` names that it uses. Strings and comments do not count. */
function scan(path, source) {
  const imports = [];
  const members = [];
  const onImport = ({ source, importKind }) => {
    // A gate loads its check, which takes the type of its settings back. Nothing of that is left when it runs.
    if (importKind === "type" && source.value === "./gate.ts" && !path.startsWith("gates/kit/")) return;
    if (source?.value?.startsWith(".")) imports.push(join(dirname(path), source.value));
  };
  const visitor = {
    ImportDeclaration: onImport,
    ImportExpression: onImport,
    ExportAllDeclaration: onImport,
    ExportNamedDeclaration: onImport,
    MemberExpression: ({ object, property }) => {
      members.push(`${object.name ?? object.property?.name}.${property.name ?? property.value}`);
    },
    VariableDeclarator: ({ id, init }) => {
      for (const { key } of id.properties ?? []) members.push(`${init?.name}.${key?.name}`);
    },
  };
  Deno.lint.runPlugin({ name: "layout", rules: { scan: { create: () => visitor } } }, path, source);
  return { path, imports, members };
}

/** One cycle as a list of files, or null. */
function findCycle(modules) {
  const importsOf = new Map(modules.map(({ path, imports }) => [path, imports]));
  const cleared = new Set();
  function search(paths, trail) {
    for (const path of paths) {
      if (trail.includes(path)) return [...trail.slice(trail.indexOf(path)), path];
      const cycle = cleared.has(path) ? null : search(importsOf.get(path) ?? [], [...trail, path]);
      if (cycle) return cycle;
      cleared.add(path);
    }
    return null;
  }
  return search(importsOf.keys(), []);
}

/** Requires that there is something to check, and that `faultsOf` finds nothing in it. */
function assertClean(items, faultsOf) {
  assert(items.length > 0, "no file was read");
  assertEquals(items.flatMap(faultsOf), []);
}

const uses = (pattern) => ({ path, members }) => members.filter((m) => pattern.test(m)).map((m) => `${path}: ${m}`);
const linesWhere = (isFault) => (path) =>
  read(path).split("\n").flatMap((line, index) => isFault(line) ? [`${path}:${index + 1}`] : []);

/** The paths of this repository in prose. One with `NAME` in it is a pattern. */
const pathsIn = (prose) =>
  (prose.match(
    /(?<![\w/.~*-])(?:(?:cli|core|gates|tools)\/[\w/.-]*\w|docs\/(?:guide|reference|contributing)\/[\w.]*\w)/g,
  ) ?? [])
    .filter((path) => !/\/NAME\b/.test(path));

const modules = sourceFiles().map((path) => scan(path, read(path)));
const under = (...layers) => modules.filter(({ path }) => layers.includes(layerOf(path)));
const tracked = (await runProcess(["git", "ls-files", "-z"], { cwd: REPOSITORY })).stdout.split("\0")
  .filter((path) => statOf(join(REPOSITORY, path))?.isFile);

describe("layout", () => {
  it("has only the agreed top-level entries", () => {
    assertClean(tracked, (path) => path.startsWith(".") || TOP_LEVEL.includes(layerOf(path)) ? [] : [path]);
  });

  it("imports from cli to gates to core, and never from tools", () => {
    assertClean(under("cli", "gates", "core"), ({ path, imports }) =>
      imports
        .filter((target) => target !== "deno.json" && !MAY_IMPORT[layerOf(path)].includes(layerOf(target)))
        .map((target) => `${path} imports ${target}`));
  });

  it("has ten folders in core, which import in one direction", () => {
    const folderOf = (path) => path.split("/")[1];
    assertEquals(new Set(under("core").map(({ path }) => folderOf(path))), new Set(CORE));
    assertClean(under("core"), ({ path, imports }) =>
      imports
        .filter((target) => CORE.indexOf(folderOf(target)) > CORE.indexOf(folderOf(path)))
        .map((target) => `${path} imports ${target}`));
  });

  it("has no import cycle", () => {
    assert(modules.some(({ imports }) => imports.length > 0), "no import was read");
    assertEquals(findCycle(modules), null);
  });

  it("neither prints nor exits in core or gates", () => assertClean(under("core", "gates"), uses(PRINT_OR_EXIT)));

  it("reads no argv in core", () => assertClean(under("core"), uses(ARGV)));

  it("starts programs in core/base/process alone", () => {
    const others = under("cli", "gates", "core").filter(({ path }) => !path.startsWith("core/base/process/"));
    assertClean(others, uses(/^Deno\.Command$/));
  });

  it("asks which system it runs on in one module", () => {
    const asking = under("cli", "gates", "core").filter(({ members }) => members.some((m) => SYSTEM.test(m)));
    assertEquals(asking.map(({ path, imports }) => [path, imports]), [["core/base/platform.ts", []]]);
  });

  it("calls a model in the spender alone, and lets only those who build one name a client", () => {
    const shipped = under("cli", "gates", "core");
    assertClean(shipped.filter(({ path }) => path !== "core/host/spender.ts"), uses(/client\.(run|ask)$/i));
    const builders =
      /^(core\/host\/|cli\/(command|demo\/simulated_model|measuring\/(model|session))\.ts|gates\/skill-keeper\/job\.ts)/;
    assertClean(
      shipped.filter(({ path }) => !builders.test(path)),
      ({ path, imports }) =>
        imports.includes("core/host/claude/run/client.ts") ||
          /import [^;]*\b(Client|clientFor)\b[^;]*;/.test(read(path))
          ? [path]
          : [],
    );
  });

  it("exports no variable, whose changes a packed binary would not pass on", () => {
    assertClean(sourceFiles(), linesWhere((line) => /^export (let|var) /.test(line)));
  });

  it("changes no variable of the process, which parallel test files share", () => {
    assertClean(
      tracked.filter((path) => path.endsWith(".ts") && path !== "tools/testing/bdd.ts"),
      linesWhere((line) => /\.env\.(set|delete)\(/.test(line)),
    );
  });

  it("has no code file over 300 lines", () => {
    const code = tracked.filter((path) => /\.(ts|js|css)$/.test(path));
    assertClean(code, (path) => read(path).trimEnd().split("\n").length > 300 ? [path] : []);
  });

  it("has no long dash", () => assertClean(tracked, linesWhere((line) => /[\u2012-\u2015]/.test(line))));

  it("has no path of the machine that it is on", () => {
    // A path of one part, such as /src, is too common to be told from a sample.
    const paths = [resolve(REPOSITORY), SHARED, dirname(denoDir())].filter((path) => dirname(path) !== "/");
    assertClean(tracked, linesWhere((line) => paths.some((path) => line.includes(path))));
  });

  it("has no person's address or home folder", () => {
    const address = /(?<![\w:/.+-])(?!git@)[\w.+-]+@(?![\w.]*example\.)[\w.-]+\.(?:com|org|net|io|dev|de|fr)\b/;
    const home = /(?<![\w}])\/(?:home|Users)\/(?!(?:dev|me|user|\w)\b)\w+/;
    assertEquals([address.test(["someone", "mail.com"].join("@")), home.test(["", "home", "someone"].join("/"))], [
      true,
      true,
    ]);
    assertClean(tracked, linesWhere((line) => address.test(line) || home.test(line)));
  });

  it("names only paths that exist, in docs and comments", () => {
    const known = new Set(tracked.flatMap((path) => path.split("/").map((_, n, all) => all.slice(0, n + 1).join("/"))));
    const texts = tracked.filter((path) => /\.(md|ts)$/.test(path) && !/testdata|^evals|^CHANGELOG/.test(path));
    assertClean(texts, (path) => {
      const prose = path.endsWith(".md")
        ? read(path).replace(/^```[^]*?^```/gm, "")
        : read(path).match(/^ *(\/\/|\/?\*).*/gm)?.join("\n") ?? "";
      return pathsIn(prose).filter((named) => !known.has(named)).map((named) => `${path} names ${named}`);
    });
  });

  it("leaves the shared corpus to the benchmarks", () => {
    const others = tracked.filter((path) => /^tools\/testing\/|_test\.ts$/.test(path));
    assertEquals(
      others.filter((path) => /import \{[^}]*\b(SHARED|CORPUS\w*)\b|\.\.\/shared\//.test(read(path))),
      ["tools/layout_test.ts"],
    );
  });

  it("names no host in the lock file", () => assertClean(["deno.lock"], linesWhere((line) => line.includes("://"))));
});

describe("the layout checks", () => {
  it("see every form of import", () => {
    const source = `import type { A } from "./a.ts"; export * from "../b.ts"; export { c } from "./c.ts";
      await import("../../cli/d.ts"); import "valibot"; // import "./comment.ts"`;
    assertEquals(scan("core/x/y.ts", source).imports, ["core/x/a.ts", "core/b.ts", "core/x/c.ts", "cli/d.ts"]);
  });

  it("see printing and exiting in code, and not in text", () => {
    const source = `console.log("Deno.stderr"); globalThis.Deno["exit"](); const { stdout } = Deno; child.stdout;`;
    assertEquals(uses(PRINT_OR_EXIT)(scan("a.ts", source)), [
      "a.ts: console.log",
      "a.ts: Deno.exit",
      "a.ts: Deno.stdout",
    ]);
  });

  it("see the paths in prose", () => {
    assertEquals(pathsIn("See `core/a/b.ts`, tools/c/ and gates/NAME/, not src/core/d.ts."), [
      "core/a/b.ts",
      "tools/c",
    ]);
  });

  it("tell a cycle from a diamond", () => {
    const graph = (edges) => Object.entries(edges).map(([path, imports]) => ({ path, imports }));
    assertEquals(findCycle(graph({ a: ["b", "c"], b: ["d"], c: ["d"] })), null);
    assertEquals(findCycle(graph({ a: ["b"], b: ["c"], c: ["b"] })), ["b", "c", "b"]);
  });
});
