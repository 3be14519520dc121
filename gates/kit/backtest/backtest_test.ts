import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { statOf } from "../../../core/base/store/paths.ts";
import { makeTranscripts } from "../../../tools/bench/make_transcripts.ts";
import { calls, transcript, user } from "../../../tools/bench/transcripts/records.ts";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { backtest } from "./backtest.ts";

function gate(name, check, extra = {}) {
  return { name, events: { beforeTool: [] }, settings: {}, load: () => Promise.resolve({ default: check }), ...extra };
}

const REFUSE = { refuse: { reason: "no", class: "test" } };
const ls = (id) => calls(id, "Bash", { command: `ls ${id}` });

describe("backtest", () => {
  it("plays every call of a generated history", async () => {
    using box = new Sandbox();
    using _ = shareHome(box);
    const truth = makeTranscripts(box.path("~/.claude"), 5, { seed: 2 });
    const { sessions, gates } = await backtest([gate("all", () => REFUSE)]);
    assertEquals([sessions, gates[0].fired, gates[0].examples.length], [truth.paths.length, truth.toolCalls, 3]);
  });

  it("takes state from old and copied events without counting them", async () => {
    const copied = [{ ...ls("a"), uuid: "a", timestamp: "2001-01-01T00:00:00Z" }, { ...ls("b"), uuid: "b" }];
    using box = new Sandbox({
      "~/.claude/projects/p/s1.jsonl": transcript(copied),
      "~/.claude/projects/p/s2.jsonl": transcript([...copied, ls("c")], { sessionId: "s2" }),
    });
    using _ = shareHome(box);
    const third = gate("third", (_, { state }) => ({ ...state() === 2 && REFUSE, update: (seen = 0) => seen + 1 }));
    const { gates: [report] } = await backtest([third], { since: new Date("2002-01-01") });
    assertEquals([report.events, report.examples.map(({ excerpt }) => excerpt)], [2, ["ls c"]]);
  });

  it("keeps to a limit of time and size, counts only whole turns, and says what it left out", async () => {
    const records = [user("x".repeat(20_000)), ls("a"), user("Again"), ls("b")];
    using box = new Sandbox({ "~/.claude/projects/p/s1.jsonl": transcript(records) });
    using _ = shareHome(box);
    const within = async (ms, tailBytes) => {
      const result = await backtest([gate("all", () => REFUSE)], { limit: { ms, tailBytes } });
      return [result.sessions, result.cutShort, result.gates[0].fired];
    };
    assertEquals(await within(0, Infinity), [0, true, 0]);
    assertEquals(await within(Infinity, 10_000), [1, true, 1]);
    assertEquals(await within(Infinity, Infinity), [1, false, 2]);
  });

  it("names a crash, goes on, and performs no effect", async () => {
    using box = new Sandbox({ "~/.claude/projects/p/s1.jsonl": transcript([ls("a"), ls("b")]) });
    using _ = shareHome(box);
    const effects = [{ kind: "append", path: box.path("log"), text: "x" }];
    const given = [
      gate("broken", () => Promise.reject(new Error("boom"))),
      gate("logs", () => ({ effects }), { passive: true }),
    ];
    const { gates: [broken, logs] } = await backtest(given);
    assertEquals([broken.crashed, broken.first_crash.reason], [2, "boom"]);
    assertEquals([logs.fired, statOf(box.path("log"))], [2, null]);
  });
});
