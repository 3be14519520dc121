import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { statOf } from "../../core/base/store/paths.ts";
import { CLAUDE } from "../testing/client.ts";
import { Sandbox } from "../testing/sandbox.ts";

const CRONTAB = `#!/bin/sh
[ -e "$HOME/broken$1" ] && { echo "crontab: Permission denied" >&2; exit 1; }
[ "$1" = - ] && exec cat >"$HOME/table"
cat "$HOME/table" 2>/dev/null || { echo "no crontab for test" >&2; exit 1; }
`;
const ODD = `l'été "50%" \\%$HOME\n\`x\``;
// In Latin-1, which is not valid UTF-8.
const OTHERS = Uint8Array.from("# caf\xe9\r\n\n@daily backup  \n", (character) => character.charCodeAt(0));

function machine(files = {}) {
  const box = new Sandbox({ "~/bin/crontab": CRONTAB, ...files });
  Deno.chmodSync(box.path("~/bin/crontab"), 0o755);
  box.env.PATH = `${box.path("~/bin")}:${box.env.PATH}`;
  return box;
}

const table = (box) => Deno.readFileSync(box.path("~/table"));

describe("schedule", { skip: Deno.build.os !== "linux" }, () => {
  it("adds one line that runs in a bare environment, and uninstall gives every other byte back", async () => {
    using box = machine({ "~/table": OTHERS, [`${ODD}/CLAUDE.md`]: "# Notes\n" });
    Object.assign(box.env, { TRIMWRIT_HOME: box.path(`~/${ODD}`), ANTHROPIC_API_KEY: "dummy-secret" });
    await box.ok("schedule", "add");
    assertMatch(await box.ok("schedule", "add", "--day", "FRI", "--time", "6:30pm", "--roots", ODD), /^replaced/);
    const added = new TextDecoder().decode(table(box).slice(OTHERS.length));
    const [, command] = /^30 18 \* \* 5 ([^%\n]+)\n$/.exec(added);
    assert(!(added + box.read(`~/${ODD}/weekly/job.sh`)).includes("dummy-secret"));

    const ran = await box.exec(["env", "-i", `DENO_DIR=${box.env.DENO_DIR}`, "/bin/sh", "-c", command], { cwd: "/" });
    assertEquals(ran.code, 0, ran.stderr + box.read(`~/${ODD}/weekly/job.log`));
    assertStringIncludes(box.read(`~/${ODD}/weekly/todo.md`), "1 repo,");
    const status = JSON.parse(await box.ok("schedule", "status", "--json"));
    assertEquals([status.day, status.time, status.args], ["Friday", "18:30", ["--roots", box.path(ODD)]]);
    assert(status.last_run);

    await box.ok("uninstall", "--all");
    assertEquals([table(box), statOf(box.path(`~/${ODD}/weekly/job.sh`))], [OTHERS, null]);
  });

  it("changes nothing when the crontab cannot be read or written", async () => {
    for (const broken of ["~/broken-l", "~/broken-"]) {
      using box = machine({ "~/table": OTHERS, [broken]: "" });
      const { code, stderr } = await box.run("schedule", "add");
      assertEquals([code, table(box), statOf(box.path("~/.trimwrit/weekly/job.sh"))], [2, OTHERS, null]);
      assertStringIncludes(stderr, "Permission denied");
    }
  });

  it("schedules paid work only with a login that outlives the shell", async () => {
    using box = machine();
    Object.assign(box.env, { ANTHROPIC_API_KEY: "dummy", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" });
    const add = ["schedule", "add", "--measure", "--budget", "9", "--claude", CLAUDE];
    assertMatch((await box.run(...add)).stderr, /not logged in.*ANTHROPIC_API_KEY/);
    assertEquals(statOf(box.path("~/table")), null);

    box.write({ "~/.claude/settings.json": JSON.stringify({ env: { ANTHROPIC_API_KEY: "dummy" } }) });
    assertStringIncludes(await box.ok(...add), "--measure --budget 9");
    box.write({ "~/.claude/settings.json": "{}" });
    const { code, stdout } = await box.run("schedule", "status");
    assertEquals([code, /not logged in/.test(stdout)], [1, true]);
    await box.ok("schedule", "remove");
    assertEquals(box.read("~/table"), "");
  });
});
