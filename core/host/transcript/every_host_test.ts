import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { findGate } from "../../../gates/registry.ts";
import { backtest } from "../../../gates/kit/backtest/backtest.ts";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { archiveTranscripts } from "../../mine/archive.ts";
import { checkQuotes } from "../../mine/quotes.ts";
import { countUsage } from "../../mine/reports/usage.ts";
import { scanTranscripts } from "../../mine/scan/scan.ts";
import { SessionIndex } from "../../mine/sessions.ts";
import { hostNamed, withHost } from "../registry.ts";
import { readTranscript } from "./every_host.ts";
import { readBackwards, readTurn } from "./tail.ts";

const captured = (name) =>
  Deno.readTextFileSync(new URL(`../../../tools/testing/transcripts/${name}`, import.meta.url));
const linesOf = (name) => captured(name).trimEnd().split("\n");
const joined = (lines) => lines.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join("");
const typedIn = (entries) => [...entries].filter(({ author }) => author === "human").map(({ text }) => text);

const CORRECTION = "No, use spaces instead.";
const CODEX = {
  name: "codex",
  file: "~/.codex/sessions/2026/12/29/rollout-a.jsonl",
  lines: linesOf("codex.jsonl"),
  session: "01a2c233-65be-7db2-9103-00bd28238534",
  typed: ["Push it.", "Ask me.", "Go slowly.", CORRECTION, "Go outside.", "Use $tidy now", "Last one."],
  unknown: "~/.codex/archived_sessions/rollout-b.jsonl.zst",
};
const GEMINI = {
  name: "gemini",
  file: "~/.gemini/tmp/project/chats/session-a.jsonl",
  lines: linesOf("gemini.jsonl"),
  session: "66c3dff0-f549-4c46-9dd3-4e6da8b31cb8",
  typed: [
    "Push it.",
    "Claim it.",
    "Ask me.",
    "Go slowly.",
    CORRECTION,
    "See @f.txt now",
    "/tidy now",
    "Delegate this.",
    "Last one.",
  ],
  unknown: "~/.gemini/tmp/project/chats/session-b.json",
};
const BESIDE = {
  "~/.gemini/tmp/project/logs.json": captured("gemini-logs.json"),
  "~/.gemini/tmp/project/.project_root": "/home/user/project",
};
const JUNK = fc.constantFrom(null, 7, true, "", "<", [], [null], [[]], {}, { type: 7 }, { toString: 7 }, undefined);

for (const { name, file, lines, session, typed, unknown } of [CODEX, GEMINI]) {
  const host = await hostNamed(name);
  const sandbox = (text = joined(lines)) => new Sandbox({ ...BESIDE, [file]: text });

  describe(`a conversation of ${name}`, () => {
    it("gives what was typed and nothing else, in either direction, also with a BOM and CRLF", () => {
      for (const text of [joined(lines), `\uFEFF${lines.join("\r\n\r\n")}`]) {
        using box = sandbox(text);
        const reader = readTranscript(box.path(file));
        const entries = [...reader];
        assertEquals(typedIn(entries), typed);
        assertEquals(reader.skipped, { malformed: 0, oversized: 0, torn: 0 });
        assertEquals(withHost(host, () => [...readBackwards(box.path(file), Infinity)]).reverse(), entries);
      }
    });

    it("gives the same entries wherever a reading stops", () => {
      using box = sandbox();
      const whole = [...readTranscript(box.path(file))];
      for (let cut = 1; cut < lines.length; cut++) {
        box.write({ [file]: joined(lines.slice(0, cut)) + lines[cut].slice(0, 20) });
        const first = readTranscript(box.path(file));
        const early = [...first];
        box.write({ [file]: joined(lines) });
        assertEquals([...early, ...readTranscript(box.path(file), { from: first.cursor })], whole);
      }
    });

    it("keeps one turn across a refused stop", async () => {
      const end = lines.findIndex((line) => line.includes("I did not push."));
      using box = sandbox(joined(lines.slice(0, end + 1)));
      const { prompts, message, tools } = await withHost(host, () => readTurn(box.path(file)));
      assertEquals([prompts, message], [["Push it."], "I did not push."]);
      assertEquals(tools.map(({ call, result }) => [call.line, result.failed]), [["touch forbidden", true]]);
    });

    it("is scanned once, however it grows or is copied, and a file that is not understood is named", () => {
      using box = sandbox(joined(lines.slice(0, 30)));
      using _ = shareHome(box);
      scanTranscripts();
      // As in every host, a command with a lone argument is no remark.
      const said = typed.filter((text) => text !== "/tidy now").length;
      box.write({ [file]: joined(lines) });
      const grown = scanTranscripts();
      assertEquals([grown.prompts, grown.bytesRead], [said, new Blob([joined(lines.slice(30))]).size]);
      assertEquals(scanTranscripts().bytesRead, 0);
      box.write({ [file.replace("-a.", "-fork.")]: joined(lines).replaceAll(session, "other"), [unknown]: "{" });
      const { prompts, added, unreadable } = scanTranscripts();
      assertEquals([prompts, added, unreadable.length], [said, 0, 1]);
      assertStringIncludes(unreadable[0], box.path(unknown));
    });

    it("proves a quote and its project, from the archive too", () => {
      using box = sandbox();
      using _ = shareHome(box);
      const faults = () => checkQuotes([CORRECTION, "Show the receipt."].map((quote) => ({ session, quote })));
      assertEquals(faults().map(({ fault }) => fault), [null, "not-human"]);
      assertEquals(archiveTranscripts({ all: true }).archived, 1);
      Deno.removeSync(box.path(`~/.${name}`), { recursive: true });
      assertEquals(faults().map(({ fault }) => fault), [null, "not-human"]);
      assertEquals(new SessionIndex().project(session).name, "project");
    });

    it("is counted and replayed", async () => {
      using box = sandbox(joined(lines).replaceAll("touch forbidden", "git push --force origin main"));
      using _ = shareHome(box);
      assertEquals(countUsage().skills.map(({ name }) => name), ["tidy"]);
      const { sessions, calls, gates } = await backtest(["irreversible-guard", "claim-gate"].map(findGate));
      assertEquals([sessions, calls], [1, 3]);
      assertEquals(gates.map(({ crashed, examples }) => [crashed, examples.length > 0]), [[0, true], [0, true]]);
    });

    it("gives well-formed entries from damaged records", async () => {
      using box = sandbox();
      const records = [...lines, ...linesOf("codex-tools.jsonl")].filter(({ length }) => length < 1500);
      const damaged = fc.tuple(fc.constantFrom(...records), fc.nat(25), JUNK, fc.nat(4000)).map(
        ([line, nth, junk, cut]) => {
          let seen = 0;
          return (JSON.stringify(JSON.parse(line), (_, value) => seen++ === nth ? junk : value) ?? "").slice(0, cut);
        },
      );
      await fc.assert(
        fc.asyncProperty(fc.array(damaged, { size: "medium" }), async (some) => {
          box.write({ [file]: joined([lines[0], ...some, ...lines.slice(1)]) });
          await withHost(host, () => readTurn(box.path(file)));
          const entries = [...readTranscript(box.path(file))];
          for (const entry of entries) {
            for (const key of ["uuid", "time", "session", "cwd", "text", "name", "id"].filter((key) => key in entry)) {
              assertEquals(typeof entry[key], "string", `${entry.kind}.${key}`);
            }
          }
          assertEquals(typedIn(entries).slice(-typed.length), typed);
        }),
        { seed: 1, numRuns: 100 },
      );
    });
  });
}

function entriesOf({ file }, lines, beside = {}) {
  using box = new Sandbox({ ...beside, [file]: joined(lines) });
  return [...readTranscript(box.path(file))];
}

describe("Codex", () => {
  const header = (fields) => ({ type: "session_meta", payload: { ...JSON.parse(CODEX.lines[0]).payload, ...fields } });

  it("takes no prompt of a headless run or a subagent for the user's", () => {
    const body = CODEX.lines.slice(1);
    for (const [source, author] of [["exec", "print"], [{ subagent: "review" }, "agent"]]) {
      const prompts = entriesOf(CODEX, [header({ source }), ...body]).filter(({ kind }) => kind === "prompt");
      assertEquals(new Set(prompts.map(({ author }) => author)), new Set([author]));
    }
  });

  it("gives exit codes and each file of a patch", () => {
    const entries = entriesOf(CODEX, [header(), ...linesOf("codex-tools.jsonl")]);
    assertEquals(entries.filter(({ kind }) => kind === "result").map(({ isError }) => isError), [
      false,
      true,
      false,
      false,
    ]);
    const { changes } = entries.find(({ call }) => call?.kind === "edit").call;
    assertEquals(changes.map(({ kind, path }) => `${kind} ${path.split("/").at(-1)}`).sort(), [
      "delete gone.txt",
      "delete old.txt",
      "edit new.txt",
      "whole notes.md",
    ]);
  });

  it("reads a history with no items, and leaves out what an editor adds", () => {
    const message = "# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nTest it";
    const entries = entriesOf(CODEX, [
      header({ history_mode: undefined }),
      { type: "event_msg", payload: { type: "user_message", message } },
      {
        type: "response_item",
        payload: { type: "function_call", name: "shell", call_id: "c", arguments: '{"command":["make"]}' },
      },
      { type: "response_item", payload: { type: "function_call_output", call_id: "c", output: "Exit code: 2\n" } },
      { type: "event_msg", payload: { type: "agent_message", message: "It fails." } },
    ]);
    assertEquals(entries.map(({ text, call, isError }) => isError ?? text ?? call.line), [
      "Test it",
      "make",
      true,
      "It fails.",
    ]);
  });
});

describe("Gemini", () => {
  it("takes no prompt that the terminal did not log for the user's", () => {
    const entries = entriesOf(GEMINI, GEMINI.lines);
    assert(entries.some(({ author }) => author === "print"));
    assertEquals(typedIn(entries), []);
  });

  it("names a log that cannot be read, once, and finds the prompts when it is mended", () => {
    const [log, chat] = ["~/.gemini/tmp/project/logs.json", joined(GEMINI.lines)];
    for (const broken of [BESIDE[log].slice(0, 50), "{}", new Uint8Array([255])]) {
      using box = new Sandbox({ ...BESIDE, [GEMINI.file]: chat, [GEMINI.file.replace("-a.", "-b.")]: chat });
      using _ = shareHome(box);
      Deno.writeFileSync(box.path(log), typeof broken === "string" ? new TextEncoder().encode(broken) : broken);
      const { prompts, unreadable } = scanTranscripts();
      assertEquals([prompts, unreadable.length], [0, 1]);
      assertStringIncludes(unreadable[0], `${box.path(log)}, which tells what you typed, cannot be read`);
      box.write(BESIDE);
      const mended = scanTranscripts();
      assertEquals([mended.prompts, mended.unreadable], [GEMINI.typed.length - 1, []]);
    }
  });

  it("gives a message that is written again once, and tells a failed command by its text", () => {
    const call = (id, output) => ({
      id,
      name: "run_shell_command",
      args: { command: id },
      status: "success",
      result: [{ functionResponse: { id, response: { output } } }],
    });
    const [good, bad] = [call("a", "Output: fine"), call("b", "Output: no\nExit Code: 3\nProcess Group PGID: 9")];
    const writings = [[], [good], [good, bad]].map((toolCalls) => ({
      id: "m",
      type: "gemini",
      content: "Trying.",
      toolCalls,
    }));
    const entries = entriesOf(GEMINI, [GEMINI.lines[0], ...writings]);
    assertEquals(entries.map(({ text, call, isError }) => isError ?? text ?? call.line), [
      "Trying.",
      "a",
      false,
      "b",
      true,
    ]);
  });
});
