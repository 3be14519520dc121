import { assertEquals, assertMatch } from "@std/assert";
import { it } from "@std/testing/bdd";
import { approve, inState, repository } from "../../../tools/testing/decisions.ts";
import { promptMemory } from "./for_prompt.ts";

it("promptMemory gives a decision in the briefing or on its own, and never both", async () => {
  using box = await repository();
  const ask = (opening) => inState(box, () => promptMemory(box.dir, "why retry failed uploads with backoff", opening));
  assertEquals(await ask(true), { briefing: null, decisions: [], documents: [] });

  approve(box, { "retry.ts": "add backoff" });
  const [first, later] = [await ask(true), await ask(false)];
  assertMatch(first.briefing, /Retry failed uploads/);
  assertEquals([first.decisions, later.briefing, later.decisions.length], [[], null, 1]);
});
