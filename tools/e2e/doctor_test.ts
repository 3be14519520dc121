import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { statOf } from "../../core/base/store/paths.ts";
import { GATES } from "../../gates/registry.ts";
import { CLAUDE } from "../testing/client.ts";
import { Sandbox } from "../testing/sandbox.ts";

const json = JSON.stringify;
const lines = (...rows) => rows.map((row) => `${json(row)}\n`).join("");
const daysAgo = (days) => new Date(Date.now() - days * 24 * 3600 * 1000);

async function doctor(box, ...flags) {
  box.env.ANTHROPIC_API_KEY = "dummy-key";
  const { code, stdout, stderr } = await box.run("doctor", "--claude", CLAUDE, "--json", ...flags);
  assert(code < 2, stderr);
  const { ok, checks, repair } = JSON.parse(stdout);
  assertEquals(code, ok ? 0 : 1);
  const troubles = checks.filter(({ status }) => status !== "ok");
  assert(troubles.every(({ fix }) => fix));
  const detail = (wanted) => checks.filter(({ name }) => name === wanted).map((check) => check.detail).join("\n");
  return { troubles: troubles.map(({ status, name }) => `${status} ${name}`), detail, repair };
}

const snapshot = async (box) =>
  (await box.exec(["find", box.home, box.dir, box.tmp, "-type", "f", "-exec", "cksum", "{}", "+"])).stdout;

describe("doctor", () => {
  it("raises no alarm for a new user, and writes nothing", async () => {
    using box = new Sandbox({ "~/.claude/projects/p/old.jsonl": "" });
    Deno.utimeSync(box.path("~/.claude/projects/p/old.jsonl"), daysAgo(28), daysAgo(28));
    const { troubles, detail } = await doctor(box, "--fix");
    assertEquals(troubles, []);
    assertMatch(detail("client"), /^Claude Code \d/);
    assertEquals([statOf(box.path("~/.trimwrit")), statOf(box.path(".trimwrit"))], [null, null]);
    const { code, stdout } = await box.run("doctor");
    assertEquals(code, 1);
    assertMatch(stdout, /fail +client +claude was not found\n +fix: Install/);
  });

  it("runs every gate's hook, and no other command, and leaves no trace", async () => {
    using box = new Sandbox();
    const touch = { type: "command", command: `touch ${box.path("ran")}` };
    box.write({ ".claude/settings.json": json({ hooks: { Stop: [{ hooks: [touch] }] } }) });
    await box.ok("install", ...GATES.map(({ name }) => name), "--scope", "project");
    const before = await snapshot(box);
    const { troubles, detail } = await doctor(box);
    assertEquals(troubles, [], detail("hooks"));
    assertMatch(detail("hooks"), new RegExp(`hooks ran, for ${GATES.length} gates`));
    assertEquals(await snapshot(box), before);
  });

  it("does not say that the client skips a whole file for one misshapen hook", async () => {
    using box = new Sandbox({ ".claude/settings.json": json({ hooks: { Stop: [null] } }) });
    const { checks } = JSON.parse((await box.run("doctor", "--claude", CLAUDE, "--json")).stdout);
    assertEquals(checks.find(({ name }) => name === "settings").fix, "Mend it: trimwrit lint gives the line.");
  });

  it("runs a committed hook with no shell on the PATH, as the client does", async () => {
    using box = new Sandbox();
    await box.ok("install", "claim-gate", "--scope", "project");
    box.env.PATH = box.path("~/empty");
    assertStringIncludes((await doctor(box)).detail("hooks"), "hooks ran, for 1 gate");
  });

  it("fails a hook that cannot work", async () => {
    using box = new Sandbox();
    await box.ok("install", "claim-gate", "--scope", "local");
    const [file, launcher] = [".claude/settings.local.json", box.path("~/.trimwrit/bin/trimwrit")];
    const settings = box.read(file);
    const fails = async (cause) => {
      const { troubles, detail } = await doctor(box);
      assert(troubles.includes("fail hooks"));
      assertStringIncludes(detail("hooks"), cause);
    };
    box.write({ [file]: settings.replaceAll("claim-gate", "newer-gate") });
    await fails("newer-gate");
    box.write({ [file]: settings.replaceAll(launcher, "./.trimwrit/bin/trimwrit") });
    await fails("not this machine's launcher");
    box.write({ [file]: settings.replace('"Stop"', '"SubagentStop"') });
    Deno.removeSync(launcher);
    await fails("Stop is missing for claim-gate");
    await fails("cannot start");
  });

  it("runs the program of the plugin that the client installed", async () => {
    using box = new Sandbox({ "~/.claude/settings.json": json({ enabledPlugins: { "capture@trimwrit": true } }) });
    assertStringIncludes((await doctor(box)).detail("hooks"), "capture@trimwrit is needed, and not installed");
    const copies = [{ scope: "user", installPath: box.path("~/core") }];
    box.write({
      "~/.claude/plugins/installed_plugins.json": json({
        plugins: { "capture@trimwrit": copies, "trimwrit@trimwrit": copies },
      }),
      "~/core/bin/trimwrit": '#!/bin/sh\necho "Welcome to $*"\n',
    });
    Deno.chmodSync(box.path("~/core/bin/trimwrit"), 0o755);
    assertStringIncludes((await doctor(box)).detail("hooks"), "cannot read: Welcome to gate capture");
  });

  it("reports each kind of trouble, and goes on after a check that throws", async () => {
    using box = new Sandbox();
    await box.ok("install", "capture");
    const crash = (hook, days, outcome = "crash") => ({
      at: daysAgo(days).toISOString(),
      hook,
      outcome,
      detail: "boom",
    });
    const remark = { id: "a", session: "old", uuid: "u", at: daysAgo(28).toISOString(), project: "", project_name: "" };
    box.write({
      ".claude/settings.local.json": "{,}",
      ".claude/trimwrit-gates.json": json({ "claim-gate": { mode: "loud" }, "no-em-dash": { mode: "warn" } }),
      ".trimwrit/ledger.jsonl": "<<<<<<< HEAD\n",
      "~/.claude/projects/p/old.jsonl": "",
      "~/.trimwrit/installed.json": "[",
      "~/.trimwrit/hook-health.jsonl": lines(
        crash("claim-gate", 9),
        crash("context", 2),
        crash("context", 1, "recovered"),
        crash("capture", 1),
      ),
      "~/.trimwrit/remarks.jsonl": lines(
        { ...remark, text: "no", score: 1, signals: [], before: { text: "", tools: [], files: [] } },
      ),
    });
    Deno.utimeSync(box.path("~/.claude/projects/p/old.jsonl"), daysAgo(28), daysAgo(28));
    const { troubles, detail } = await doctor(box);
    assertEquals(troubles, [
      ...["fail settings", "fail config", "warn config", "warn crashes", "fail crashes", "fail ledger"],
      ...["warn corrections", "warn transcripts", "fail schedule"],
    ]);
    assertStringIncludes(detail("corrections"), "the oldest for 28 days");
    assertStringIncludes(detail("schedule"), "could not finish");
  });
});
