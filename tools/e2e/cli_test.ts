import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { COMMANDS } from "../../cli/registry.ts";
import { statOf } from "../../core/base/store/paths.ts";
import manifest from "../../deno.json" with { type: "json" };
import { PROGRAMS, Sandbox } from "../testing/sandbox.ts";

const LISTED = COMMANDS.filter(({ group }) => group !== undefined);

/** What is in dist/ may be stale unless `deno task test` has just built it. */
const NAMES = Deno.env.get("TRIMWRIT_TEST_PROGRAM") === "binary" ? ["binary", "bundle"] : ["source"];

const REFUSALS = [
  [["prnue"], 'unknown command "prnue". Did you mean prune?'],
  [["rule", "pni"], 'unknown command "rule pni". Did you mean rule pin?'],
  [["show", "--jsno"], "unknown flag --jsno. Did you mean --json?"],
  [["--roto", ".", "show"], "unknown flag --roto. Did you mean --root?"],
  [["--all", "show"], "--all before a command goes with help"],
  [["show", "--root"], "--root needs a value."],
  [["show", "--root", "nowhere"], "the root nowhere is not a folder."],
  [["rule", "pin"], "is missing. Usage: trimwrit rule pin"],
  [["run", "--j"], "--j could be "],
];

for (const name of NAMES) {
  const open = (files) => Object.assign(new Sandbox(files), { program: PROGRAMS[name] });

  describe(`the command line of the ${name}`, () => {
    it("names its version and runtime", async () => {
      using box = open();
      const [, version, runtime] = (await box.ok("--version")).match(/^trimwrit (\S+) \(Deno ([\d.]+), \S+\)\n$/);
      assertEquals(version, manifest.version);
      assert([Deno.version.deno, "1.41.0"].includes(runtime), runtime);
    });

    it("lists every public command, in plain text", async () => {
      using box = open();
      const [help, all] = [await box.ok("--help"), await box.ok("help", "--all")];
      for (const { name, group } of COMMANDS) assertEquals(all.includes(`\n  ${name} `), group !== undefined, name);
      assert(!(help + all).includes("\x1b"));
      assertEquals([await box.ok("help"), await box.ok("-h")], [help, help]);
      assertEquals((await box.run()).code, 2);
    });

    it("starts with twelve commands, and a family lists its own", async () => {
      using box = open();
      const names = (text) => text.match(/(?<=^ {2})\S+(?: \S+)?(?= {2})/gm);
      assertEquals(
        names(await box.ok("--help")).join(" "),
        "init demo doctor lint trim viz log mine rule install uninstall why",
      );
      for (const family of ["mine", "rule"]) {
        const own = LISTED.map(({ name }) => name).filter((name) => name.startsWith(`${family} `));
        assertEquals(names((await box.run(family)).stdout), own);
      }
    });

    // This also shows that the runtime can load each command's chunks.
    for (const command of COMMANDS) {
      it(`has help for ${command.name}`, async () => {
        using box = open();
        const help = await box.ok(...command.name.split(" "), "--help");
        assertStringIncludes(help, `Usage: trimwrit ${command.name} `);
        if (LISTED.includes(command)) assertMatch(help, new RegExp(`\nExample:\n .*trimwrit .*${command.name}`));
        assertEquals([...Deno.readDirSync(box.dir)], []);
      });
    }

    for (const [args, message] of REFUSALS) {
      it(`refuses ${args.join(" ")}`, async () => {
        using box = open();
        const { code, stdout, stderr } = await box.run(...args);
        assertEquals([code, stdout], [2, ""]);
        assertStringIncludes(stderr, message);
        assertMatch(stderr, /^refused: [^\n]+\n$/);
      });
    }

    it("takes --root before or after the command, and a flag by its prefix", async () => {
      using box = open({ "app/CLAUDE.md": "" });
      await box.ok("--root", "app", "log", "typed before");
      await box.ok("log", "typed after", "--roo=app");
      const shown = await box.ok("show", "--root", "app", "--js");
      assertMatch(JSON.stringify(JSON.parse(shown)), /typed before.*typed after/);
      assertEquals(statOf(box.path(".trimwrit")), null);
    });

    it("takes words after -- as arguments", async () => {
      using box = open();
      await box.ok("log", "--", "--version");
      assertStringIncludes(box.read(".trimwrit/ledger.jsonl"), '"--version"');
    });

    it("ends quietly when the reader has gone", async () => {
      using box = open();
      // The loop ends only once the pipe is closed, so the program's first write is sure to fail.
      const script = `trap "" PIPE; { while echo 2>/dev/null; do :; done; "$@"; echo "exit $?" >&2; } | true`;
      assertEquals((await box.exec(["sh", "-c", script, "sh", ...box.program, "--help"])).stderr, "exit 0\n");
    });
  });
}
