import { assert, assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { toEvent } from "../../core/host/claude/hooks.ts";
import { gateCases, judge, misjudged } from "../../tools/testing/gate_cases.ts";
import { Simulation } from "../kit/simulation.ts";
import gate from "./gate.ts";

const call = (input, config = {}) => judge(gate, { tool: "Agent", input, config: { [gate.name]: config } });

describe("explicit-subagent-model", () => {
  it("judges the corpus", async () => {
    const cases = gateCases("corpus.jsonl", gate.name);
    assert(cases.length > 0);
    assertEquals(await misjudged(gate, cases), []);
  });

  for (const input of [{}, { model: null }, { model: "" }, { model: " \t\n" }, { subagent_type: "Fork" }]) {
    it(`refuses ${JSON.stringify(input)}`, async () => assertEquals((await call(input)).refuse.class, "missing_model"));
  }

  for (const input of [{ model: "inherit" }, { model: "some-new-model" }, { subagent_type: "fork", model: "" }]) {
    it(`passes ${JSON.stringify(input)}`, async () => assertEquals(await call(input), {}));
  }

  it("reports every fault in order, and ends with the guidance", async () => {
    const { refuse } = await call({}, { require_effort: true, require_subagent_type: true, guidance: "See ROUTES." });
    assertMatch(refuse.reason, /no model and no effort and no subagent_type\..* See ROUTES\.$/);
  });

  it("gives the route card unless the session is resumed, and so has it already", async () => {
    const start = async (source, route_card) => {
      const event = toEvent({ hook_event_name: "SessionStart", source });
      return (await new Simulation("/").play(gate, event, { config: { route_card } })).context?.[0].text;
    };
    assertEquals(await start("compact", "Search on haiku."), "Search on haiku.");
    assertEquals([await start("resume", "Search on haiku."), await start("startup", "")], [undefined, undefined]);
  });
});
