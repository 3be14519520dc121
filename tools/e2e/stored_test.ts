// What a release stored must open in every later one. If a test here fails, mend the reader, never the fixture.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { sha256 } from "../../core/base/hash.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { fingerprint } from "../../core/base/store/session.ts";
import { useMock } from "../testing/client.ts";
import { rowsOf } from "../testing/harness.ts";
import { bash, hook } from "../testing/hooks.ts";
import { startMock } from "../testing/mock_api.ts";
import { REPOSITORY, Sandbox } from "../testing/sandbox.ts";

const TESTDATA = join(REPOSITORY, "tools/e2e/testdata");
const CRONTAB = '#!/bin/sh\n[ "$1" = - ] && exec cat >"$HOME/crontab"\ncat "$HOME/crontab"\n';
/** An account that may not ask who it is, so only the stored id tells which comment is ours. */
const GH = `#!/bin/sh
case "$*" in
  "pr view"*) echo '{"url":"https://github.example/team/app/pull/7"}';;
  *" user") echo "not accessible by integration" >&2; exit 1;;
  *commits*) echo '[{"sha":"COMMIT"}]';;
  *comments*) echo '[{"id":500,"body":"[//]: # (trimwrit decisions)","user":{"id":1}}]';;
esac
`;

/** Each file of a fixture with its text, by name. */
function* filesOf(fixture, folder = "") {
  for (const { name, isDirectory } of Deno.readDirSync(join(TESTDATA, fixture, folder))) {
    if (isDirectory) yield* filesOf(fixture, join(folder, name));
    else yield [join(folder, name), Deno.readTextFileSync(join(TESTDATA, fixture, folder, name))];
  }
}

const hashOf = (fixture) => sha256(JSON.stringify([...filesOf(fixture)].sort(([a], [b]) => a < b ? -1 : 1)));

/** A sandbox that holds the fixture, with its paths and their fingerprints put back. */
async function stored(fixture = "stored-1") {
  const box = new Sandbox();
  await box.git("init", "-q", "-b", "main");
  const slug = box.dir.replace(/[^a-zA-Z0-9]/g, "-");
  const values = {
    PROJECT: box.dir,
    HOME: box.home,
    SLUG: slug,
    REPOSITORY: fingerprint(box.path(".git")),
    SKILLS: fingerprint(box.path(".claude")),
    PAGE: fingerprint(box.path(`~/.claude/projects/${slug}/memory/deploy.md`)),
  };
  const filled = (text) => text.replace(/@([A-Z]+)@/g, (_, name) => values[name]);
  for (const [file, text] of filesOf(fixture)) {
    const name = filled(file).replaceAll("/dot.", "/.").replace(/^project\//, "").replace(/^home\//, "~/");
    box.write({ [name]: filled(text) });
  }
  box.env.PATH = `${box.path("~/bin")}:${box.env.PATH}`;
  return box;
}

function program(box, name, text) {
  box.write({ [`~/bin/${name}`]: text });
  Deno.chmodSync(box.path(`~/bin/${name}`), 0o755);
}

/** A command's JSON. No line of any file may be called damaged on the way. */
async function json(box, words) {
  const { code, stdout, stderr } = await box.run(...words.split(" "), "--json");
  assert([0, 1, 3].includes(code) && !/damaged|skipped/.test(stderr), `${words}: ${stderr}`);
  return JSON.parse(stdout);
}

const columns = (rows, ...keys) => rows.map((row) => keys.map((key) => row[key]).join(" "));

describe("what release 1.0 stored", () => {
  it("is frozen, and so is the fingerprint in its file names", () => {
    assertEquals(hashOf("stored-1"), "86eedcea761e53bd857ae7ec2e491d468b50a817210383eef26e1554824bfb5c");
    assertEquals(fingerprint("/café/.git"), "c8c9fd4a526cc52c");
  });

  it("opens the ledger, rule blocks, guards, removals and the registry", async () => {
    using box = await stored();
    const { corrections } = await json(box, "show");
    assertEquals(columns(corrections, "id", "tag", "text").slice(3, 5), [
      "0004 papaya no papaya",
      "0005 length the café menu is too long",
    ]);
    assertEquals(columns((await json(box, "pending")).pending, "tag", "n", "route"), ["length 2 counter"]);
    assertEquals(columns((await json(box, "rule list")).rules, "rule", "status", "delivery", "origin").sort(), [
      "M0001 live always mined",
      "M0002 proposed on-demand learned",
      "R0001 pinned always integrated",
      "R0003 live on-demand integrated",
      "S0001 live skill learned",
    ]);
    assertStringIncludes((await hook(box, "rule-guard", bash("git commit --no-verify"))).refusal, "R0001");

    await box.ok("adopt");
    const registry = rowsOf(box, ".trimwrit/rules.jsonl");
    assertEquals(columns(registry, "id", "heading", "adopted")[0], "A0001 Style 2026-12-25");
    await box.ok("rule", "restore", "R0002");
    assertMatch(box.read("CLAUDE.md"), /banana\.\n<!-- \/trimwrit -->\n\n<!-- trimwrit: R0002 .*\nNever say kumquat\./);
    await box.ok("rule", "restore", "U38e8bb");
    assertEquals(box.read("CLAUDE.local.md"), "# Mine\n\n- Call me by my first name.\n- Keep answers short.\n");
    await box.ok("rule", "defer", "R0003", "--promote", "--apply");
    assertStringIncludes(box.read("CLAUDE.md"), "\nNever say mango.\n");
    assertEquals(columns((await json(box, "lint")).budgets, "name", "budget"), ["CLAUDE.md 20"]);
  });

  it("opens cases and results, and pays for no run twice", async () => {
    using box = await stored();
    assertStringIncludes(await box.ok("check"), "2 case(s), 2 grader(s) checked, 0 failure(s)");
    const [latest] = (await json(box, "report")).cases.latest;
    assertEquals([latest.case, latest.passes, latest.verdict], ["0001", { with: 6, without: 0 }, "keep"]);
    assertEquals((await json(box, "prune --results")).stale, []);

    await using mock = await startMock(() => "Here is a line.");
    useMock(box, mock);
    const model = rowsOf(box, "evals/results/history.jsonl")[0].model;
    const again = await box.ok(
      "run",
      "--decide",
      "--batch",
      "3",
      "--ablate",
      "rule",
      "--case",
      "0001",
      "--model",
      model,
    );
    assertMatch(again, /with 6\/6 +without 0\/6[^]*sessions started: 0/);
  });

  it("opens what was mined, with the transcript gone", async () => {
    using box = await stored();
    const { prompts, candidates, pending } = await json(box, "mine status");
    assertEquals([prompts, candidates, pending], [2, 2, 1]);
    assertEquals(columns((await json(box, "mine verify")).quotes, "rule", "result"), ["M0001 verified"]);
    const { rules } = await json(box, "rule rot --days 36500");
    assertEquals(rules.find(({ rule }) => rule === "M0001").shown, 1);
    assertEquals((await box.run("rule", "approve", "M0001")).code, 3, "the stored budget has no room for it");
    box.write({ ".trimwrit/budget.json": "{}" });
    await box.ok("rule", "approve", "M0001");
    assertStringIncludes(box.read("CLAUDE.md"), "Install packages with pnpm, never with npm.");
    assertStringIncludes(await box.ok("check"), "3 case(s)");
  });

  it("opens the gates' config, logs and sessions", async () => {
    using box = await stored();
    const { refusals } = await json(box, "why");
    assertEquals(columns(refusals, "gate", "reason_class"), ["work-gate tests", "rule-guard guarded_pattern"]);
    const { events } = await json(box, "work timeline s1");
    assertEquals(columns(events, "kind"), ["mode", "approval", "refused", "refused"]);
    const { mode, phase } = await json(box, "work status s1");
    assertEquals([mode, phase], ["work", "testing"]);
    const { context } = await hook(box, "context", {
      hook_event_name: "SessionStart",
      source: "compact",
      session_id: "first",
    });
    assertStringIncludes(context, "Always run the migrations before the tests");

    // Doctor looks at the last week only.
    const health = "~/.trimwrit/hook-health.jsonl";
    box.write({ [health]: box.read(health).replace("2026-12-25", new Date().toISOString().slice(0, 10)) });
    program(box, "crontab", CRONTAB);
    assertMatch((await box.run("doctor")).stdout, /gate broke 1 time.*the payload is not JSON/);
  });

  it("still trusts what was trusted", async () => {
    using box = await stored();
    assertEquals((await json(box, "trust --list")).items.length, 2, "trust holds for one folder");
    // The hash covers the folder, so it is made again here the way 1.0 made it.
    const digests = {
      ".claude/settings.json": "350916bc36bd7f4ee31f0d3d842b3dffb8e66f7566c1b49cf86b38590d65b9af",
      ".claude/trimwrit-gates.json": sha256('sets no-em-dash.mode = "warn"'),
    };
    const grants = rowsOf(box, "~/.trimwrit/trust.jsonl")
      .map((grant) => ({ ...grant, hash: sha256(JSON.stringify([box.dir, grant.name, digests[grant.name]])) }));
    box.write({ "~/.trimwrit/trust.jsonl": grants.map((grant) => `${JSON.stringify(grant)}\n`).join("") });
    assertEquals((await json(box, "trust --list")).items, []);
  });

  it("opens decisions, questions, the mirror and posted comments", async () => {
    using box = await stored();
    const { commit } = JSON.parse(box.read("~/git-note.json"));
    const [{ title, rationale, files, commits }] = (await json(box, "memory recall")).decisions;
    assertEquals([title, rationale, files[0].reason, commits], ["Slugs", "URLs need it.", "add slugify", [commit]]);
    assertEquals(columns(await json(box, "memory question list"), "id", "text"), [
      "Q1 Can a refund exceed the charge?",
    ]);
    assertEquals(await box.ok("memory", "mirror", "list", "deploy.md"), "Deploy on Tuesdays.\n");

    await box.git("remote", "add", "origin", "git@github.example:team/app.git");
    program(box, "gh", GH.replace("COMMIT", commit));
    assertEquals((await json(box, "memory pr-sync --dry-run")).action, "update");
  });

  it("opens a learned skill and its counters", async () => {
    using box = await stored();
    const { skills, troubles } = await json(box, "skill review");
    assertEquals(columns(skills, "name", "rule", "requests", "uses", "state"), ["migrate-first S0001 1 1 probation"]);
    assertEquals(troubles, []);
  });

  it("takes out everything that was installed", { skip: Deno.build.os !== "linux" }, async () => {
    using box = await stored();
    program(box, "crontab", CRONTAB);
    const { day, time } = await json(box, "schedule status");
    assertEquals([day, time], ["Friday", "18:30"]);
    await box.ok("uninstall", "--all");
    const made = [".claude/settings.json", "~/.claude/settings.json", ".git/hooks/post-commit"];
    assertEquals([made.filter((name) => statOf(box.path(name))), box.read("~/crontab")], [[], ""]);
  });
});

describe("what f4ca425 stored", () => {
  const TICKET = "<!-- BEGIN TICKETBOT (generated, do not edit) -->\r\nYou were started for ticket 8841. " +
    "The checkout of this run is in /Users/me/code/notes.\r\n<!-- END TICKETBOT -->\r\n\r\n";
  const INERT = "- Our package manager is pnpm.\r\n";
  const ORIGINAL =
    `\uFEFF# Café notes\r\n\r\nLast updated: 3 March 2025\r\n\r\n${INERT}- Stamp times with nowUtc.\r\n\r\n` +
    `${TICKET}## Layout\r\n\r\nThe notes are in \`src/notes.js\`, and dates in \`src/dates.js\`.\r\n`;

  it("is frozen", () => {
    assertEquals(hashOf("stored-2"), "19da0a89adc66cd996ec3a628a8314fdb69c50248e77848d3df6b1f20c04feab");
  });

  it("deletes on its runs of tasks with no new run, and undoes its changes to the byte", async () => {
    using box = await stored("stored-2");
    const { units, removed, changes } = await json(box, "trim --budget 0 --take all --apply");
    assertEquals(units.slice(0, 3).map(({ state, passes, measured }) => [state, passes, measured]), [
      ["untestable", null, null],
      ["inert", { with: 1, without: 15 }, { with: 1, without: 15 }],
      ["keep", { with: 16, without: 0 }, { with: 16, without: 3 }],
    ]);
    assertEquals([removed, changes], [["Uaee2b9"], []], "the change that was undone is not made again");
    assertEquals(box.read("CLAUDE.md"), ORIGINAL.replace(TICKET, "").replace(INERT, ""));

    await box.ok("rule", "restore", "Uaee2b9");
    await box.ok("rule", "restore", "T600410");
    assertEquals(box.read("CLAUDE.md"), ORIGINAL);
  });

  it("leaves out the findings of the baseline, and finds a rule by its cues", async () => {
    using box = await stored("stored-2");
    assertMatch(await box.ok("lint"), /No findings\.\nLeft out: 2 findings in the baseline/);
    assertEquals(columns(await json(box, "rule search customers charged twice"), "id"), ["PAY"]);
    assertEquals((await json(box, "rule cues --dry-run")).left, []);
  });
});
