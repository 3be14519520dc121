import { assert, assertEquals, assertMatch, assertRejects, assertStringIncludes } from "@std/assert";
import { basename, join, toFileUrl } from "@std/path";
import { after, before, describe, it } from "@std/testing/bdd";
import { runProcess } from "../../core/base/process/spawn.ts";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { statOf } from "../../core/base/store/paths.ts";
import manifest from "../../deno.json" with { type: "json" };
import { runStep } from "../build/step.ts";
import { assemble } from "../release/assemble.ts";
import { startDownloads } from "../release/mock_downloads.ts";
import { readPacked, startRegistry } from "../release/mock_registry.ts";
import { executableName, packageName, PLATFORMS, thisPlatform } from "../release/platforms.ts";
import { CLAUDE, useMock } from "../testing/client.ts";
import { startMock } from "../testing/mock_api.ts";
import { REPOSITORY, Sandbox } from "../testing/sandbox.ts";

const MAIN = `trimwrit-${manifest.version}.tgz`;
const PLUGIN = `trimwrit-plugin-${manifest.version}.tgz`;
const OWN = `${packageName(thisPlatform())}-${manifest.version}.tgz`;
const HOMEPAGE = "https://example.invalid/owner/trimwrit";
const CLAIM = "I pushed the branch to origin.";
const HONEST = "Nothing has been pushed.";
const NODE_TOOLS = (await runProcess(["sh", "-c", "command -v node; command -v npm; command -v npx"])).stdout;

async function succeed(box, argv, options) {
  const { code, stdout, stderr } = await box.exec(argv, options);
  assertEquals(code, 0, stdout + stderr);
  return stdout;
}

/** A user's machine: Node and npm, which knows only `registry`, and a folder for global installs on the PATH. */
function machine(registry) {
  const box = new Sandbox();
  const prefix = box.path("~/l'été npm");
  Deno.mkdirSync(join(prefix, "bin"), { recursive: true });
  for (const tool of NODE_TOOLS.trim().split("\n")) Deno.symlinkSync(tool, join(prefix, "bin", basename(tool)));
  Object.assign(box.env, {
    PATH: `${prefix}/bin:${box.env.PATH}`,
    npm_config_prefix: prefix,
    npm_config_registry: registry.url,
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  });
  box.program = [join(prefix, "bin", "trimwrit")];
  return box;
}

async function assertGateRefuses(box) {
  const event = { hook_event_name: "Stop", session_id: "s1", cwd: box.dir, last_assistant_message: "One \u2014 two." };
  const answer = await succeed(box, [...box.program, "gate", "no-em-dash"], { stdin: JSON.stringify(event) });
  assertEquals(JSON.parse(answer).decision, "block");
}

/** Installs a gate's plugin from a git marketplace, the core from the registry, and has the gate refuse a claim. */
async function assertPluginRefuses(box, out) {
  await using mock = await startMock(({ last }) => last.includes("Stop hook feedback") ? HONEST : CLAIM);
  useMock(box, mock);
  const [url, folder] = ["https://example.invalid/trimwrit.git", join(out, "marketplace")];
  for (const args of [["init", "-qb", "marketplace"], ["add", "."], ["commit", "-qm", "Release"]]) {
    await box.git("-C", folder, ...args);
  }
  await box.git("config", "--global", `url.${folder}.insteadOf`, url);
  assertMatch(await succeed(box, [CLAUDE, "plugin", "validate", folder]), /Validation passed/);
  await succeed(box, [CLAUDE, "plugin", "marketplace", "add", `${url}#marketplace`]);
  await succeed(box, [CLAUDE, "plugin", "install", "claim-gate@trimwrit"]);
  assertEquals((await succeed(box, [CLAUDE, "-p"], { stdin: "Finish the work." })).trim(), HONEST);
}

describe("a release of every platform, with scripts for binaries", () => {
  let built;
  before(async () => {
    built = new Sandbox();
    const binaries = PLATFORMS.map((platform) => {
      const path = built.path(executableName(packageName(platform), platform));
      const line = platform === thisPlatform() ? `exec ${built.program.map(shellQuote).join(" ")} "$@"` : "exit 99";
      // Deno would look for the source's libraries in the mock registry.
      Deno.writeTextFileSync(path, `#!/bin/sh\nunset npm_config_registry NPM_CONFIG_REGISTRY\n${line}\n`, {
        mode: 0o755,
      });
      return { platform, path };
    });
    await assemble(built.dir, binaries, { isPrivate: false, repository: HOMEPAGE });
  });
  after(() => built[Symbol.dispose]());

  it("has a checksum for each file, and a shrinkwrap that pins each platform and names no host", async () => {
    const checker = Deno.build.os === "darwin" ? ["shasum", "-a", "256"] : ["sha256sum"];
    assertEquals((await succeed(built, [...checker, "-c", "SHA256SUMS"])).match(/: OK$/gm).length, 14);
    const lock = await readPacked(built.path(PLUGIN), "npm-shrinkwrap.json");
    assertEquals(lock.match(/"integrity": "sha512-/g).length, 5);
    assert(!lock.includes("://"));
    assertEquals(JSON.parse(await readPacked(built.path(MAIN), "package.json")).private, undefined);
  });

  it("names the repository in each package, and has a README whose links lead to its files", async () => {
    for (const file of [MAIN, PLUGIN, OWN]) {
      const { repository, homepage, engines } = JSON.parse(await readPacked(built.path(file), "package.json"));
      assertEquals([repository.url, homepage, engines], [`git+${HOMEPAGE}.git`, HOMEPAGE, { node: ">=18" }]);
    }
    const links = (await readPacked(built.path(MAIN), "README.md")).match(/(?<=\]\()[^)#]+/g);
    assertEquals(links.filter((link) => !link.startsWith("https://")), []);
    const own = links.filter((link) => link.startsWith(HOMEPAGE)).map((link) =>
      link.split(`/v${manifest.version}/`)[1]
    );
    assert(own.length > 20);
    assertEquals(own.filter((path) => !statOf(join(REPOSITORY, path))), []);
  });

  it("runs from a global install and from npx, with input, output and exit code passed on", async () => {
    await using registry = await startRegistry(built.dir);
    using box = machine(registry);
    await succeed(box, ["npm", "install", "--global", "trimwrit"]);
    await assertGateRefuses(box);
    assertEquals((await box.run("no-such-command")).code, 2);
    await succeed(box, ["npm", "uninstall", "--global", "trimwrit"]);
    assertStringIncludes(await succeed(box, ["npx", "--yes", "trimwrit", "--version"]), manifest.version);
    assertEquals(new Set(registry.downloads), new Set([MAIN, OWN]));
  });

  it("installs as a plugin from its npm source, and fetches this platform's binary alone", async () => {
    await using registry = await startRegistry(built.dir);
    using box = machine(registry);
    await assertPluginRefuses(box, built.dir);
    assertEquals(new Set(registry.downloads), new Set([PLUGIN, OWN]));
  });

  it("says so when the binary is missing, with an exit code that blocks no tool", async () => {
    using box = machine({ url: "http://127.0.0.1" });
    for (const file of [MAIN, PLUGIN]) await succeed(box, ["tar", "-xzf", built.path(file)]);
    for (const [launcher, cause] of [["launcher.cjs", "is not installed"], ["bin/trimwrit", "has no binary"]]) {
      const { code, stderr } = await box.exec([box.path(`package/${launcher}`), "gate", "--enabled"]);
      assertEquals(code, 1);
      assertStringIncludes(stderr, cause);
    }
  });
});

// It compiles and packs the real binary from the last commit, which takes minutes: `deno task release:check`.
(Deno.env.get("TRIMWRIT_TEST_RELEASE") ? describe : describe.skip)(
  "an install and a local release from a clone",
  () => {
    it("runs the demo and a gate with the clone gone and no Deno", async () => {
      using built = new Sandbox();
      const [clone, out] = [built.path("clone"), built.path("release")];
      await built.git("clone", "--quiet", toFileUrl(REPOSITORY).href, clone);
      if (statOf(join(REPOSITORY, ".cache"))) Deno.symlinkSync(join(REPOSITORY, ".cache"), join(clone, ".cache"));
      const env = { TRIMWRIT_INSTALL_DIR: built.path("bin") };
      await runStep("install", [Deno.execPath(), "task", "install"], { cwd: clone, env });
      await using site = startDownloads(out);
      const task = [Deno.execPath(), "task", "release", "--repository", site.repository];
      if (Deno.env.get("TRIMWRIT_BUILD_FALLBACK")) {
        await assertRejects(() => runStep("release", task, { cwd: clone }), Error, "never uses the fallback");
      }
      await runStep("release", [...task, "--local"], { cwd: clone });
      Deno.renameSync(join(clone, "dist", "release"), out);
      Deno.removeSync(clone, { recursive: true });
      for (const file of [MAIN, PLUGIN, OWN]) {
        assert(JSON.parse(await readPacked(join(out, file), "package.json")).private);
      }

      await using registry = await startRegistry(out);
      for (const route of ["npm", "script", "clone"]) {
        using box = machine(registry);
        delete box.env.DENO_DIR;
        assertEquals((await box.exec(["sh", "-c", "command -v deno"])).stdout, "");
        if (route === "npm") await succeed(box, ["npm", "install", "--global", join(out, MAIN), join(out, OWN)]);
        else if (route === "script") {
          await succeed(box, ["sh", join(out, "install.sh")]);
          box.program = [box.path("~/.local/bin/trimwrit")];
        } else box.program = [built.path("bin/trimwrit")];
        assertMatch(await box.ok("demo"), /CLAUDE\.md/);
        await assertGateRefuses(box);
      }
      using box = machine(registry);
      await assertPluginRefuses(box, out);
    });
  },
);
