import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { toEvent } from "../../core/host/claude/hooks.ts";
import { bash } from "../../tools/testing/hooks.ts";
import { Simulation } from "../kit/simulation.ts";
import gate from "./gate.ts";
import { readReport } from "./report.ts";

const FAIL = "CRITICAL db.ts:3 Drops the table.\n\nVERDICT: FAIL";
const PASS = "MINOR db.ts:1 A vague name.\n\nVERDICT: PASS";

function session() {
  const simulation = new Simulation("/nowhere");
  const play = (event) => simulation.play(gate, toEvent({ cwd: "/nowhere", ...event }));
  const agent = (id, type = "trimwrit:reviewer") => ({ agent_id: id, agent_type: type });
  return {
    play,
    start: (id) => play({ hook_event_name: "SubagentStart", ...agent(id) }),
    end: (id, text, type) =>
      play({ hook_event_name: "SubagentStop", last_assistant_message: text, ...agent(id, type) }),
    asks: async (command = "git commit -m x") => Boolean((await play(bash(command))).ask),
  };
}

describe("a report", () => {
  const table = [
    ["CRITICAL a.ts:1 Loses data.", ["a.ts:1 Loses data."]],
    ["\uFEFF- **CRITICAL**: a.ts:1 Loses data.\r\n", ["a.ts:1 Loses data."]],
    ["1. [Critical] .env is committed", [".env is committed"]],
    ["| CRITICAL | a.ts:1 |", ["a.ts:1 |"]],
    ["## Critical findings\n\n* One\n  more of one\n* Two\n## Minor\n- Three", ["One", "Two"]],
    ["CRITICAL: No check for null in a.ts", ["No check for null in a.ts"]],
    ["CRITICAL: none.", []],
    ["CRITICAL findings: 0", []],
    ["### CRITICAL\n- None found\n### MAJOR\n- Slow", []],
    ["No CRITICAL findings. Critical paths are covered.", []],
    ["Critical paths are covered.", []],
    ["CRITICAL (fixed): a.ts:1 Lost data.", []],
    ["MAJOR a.ts:1 Not CRITICAL, but slow.", []],
  ];
  for (const [text, critical] of table) {
    it(JSON.stringify(text), () => assertEquals(readReport(text), { critical, complete: false }));
  }

  it("that fails has a finding, however it is worded", () => {
    assertEquals(readReport("This loses data.\n**Verdict:** fail").critical.length, 1);
  });
});

describe("review-gate", () => {
  it("asks about commits alone, and only while a finding is open", async () => {
    const { end, asks } = session();
    assert(!await asks());
    await end("a", FAIL);
    const commits = [
      "git add . && git commit -am x",
      "/usr/bin/git -C sub commit --amend",
      "bash -c 'git commit -m x'",
      "git -c alias.ci=commit ci",
      "f() { git commit; }; f",
      "git commit -m --dry-run",
    ];
    for (const command of commits) assert(await asks(command), command);
    for (const command of ["echo git commit", "git log --grep commit", "git commit --dry-run", "git commit -h"]) {
      assert(!await asks(command), command);
    }
    await end("b", PASS);
    assert(!await asks());
  });

  it("hears only the reviewer's own finished report", async () => {
    const { play, end, asks } = session();
    await end("a", FAIL, "general-purpose");
    assert(!await asks());
    await end("b", FAIL);
    await end("c", PASS, "general-purpose");
    await play({ hook_event_name: "Stop", last_assistant_message: PASS });
    assertStringIncludes((await end("d", "I could not read the diff.")).notice, "stay open");
    assert(await asks());
  });

  it("is cleared only by a reviewer that was told of the finding", async () => {
    const { start, end, asks } = session();
    await start("a");
    await start("b");
    await end("a", FAIL);
    await end("b", PASS);
    assert(await asks());
    assertStringIncludes((await start("b")).context[0].text, "Drops the table");
    await end("b", PASS);
    assert(!await asks());
  });
});
