import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { answerCheck } from "./answer_check.ts";

const faultIn = (answer) => Promise.resolve(answer.includes("bad") ? "Mend it." : null);
const judge = (options, answer, reason_suffix) =>
  answerCheck({ class: "bad", ...options }, faultIn)({}, { config: { reason_suffix }, message: () => answer });

describe("answerCheck", () => {
  it("asks for the answer again, with the user's suffix last", async () => {
    const reason = "Mend it. Then give the whole answer again.";
    assertEquals(await judge({}, "fine"), {});
    assertEquals(await judge({ door: "d" }, "bad"), { refuse: { reason, class: "bad", door: "d" } });
    assertEquals((await judge({}, "bad", "See the wiki.")).refuse.reason, `${reason} See the wiki.`);
    assertEquals((await judge({ separator: "\n" }, "bad", "See the wiki.")).refuse.reason, `${reason}\nSee the wiki.`);
  });

  it("skips a JSON document only for a gate that says so", async () => {
    assertEquals(await judge({ skipsJson: true }, '["bad"]'), {});
    assertEquals((await judge({ skipsJson: true }, '["bad"')).refuse.class, "bad");
    assertEquals((await judge({}, '["bad"]')).refuse.class, "bad");
  });
});
