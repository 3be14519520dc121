import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { InProcess } from "../../tools/testing/in_process.ts";

const caseWith = (tools, words = "Write a line.") => ({
  "evals/0001-line/prompt.md": `---\nallowed_tools: [${tools}]\n---\n${words}\n`,
  "evals/0001-line/graders/ok.md": "---\ntype: regex\npattern: ok\n---\n",
});
const waiting = async (box) => JSON.parse(await box.ok("trust", "--list", "--json")).items;

describe("trust", () => {
  it("has nothing to allow in a case that runs no program", async () => {
    using box = new InProcess(caseWith("Read"));
    assertEquals(await box.ok("trust"), "nothing here is waiting for trust.\n");
  });

  it("allows a case as it is, and not once it is edited", async () => {
    using box = new InProcess(caseWith("Bash"));
    const items = [{ name: "case 0001-line", why: "may use Bash" }];
    assertEquals([await waiting(box), await waiting(box)], [items, items]);
    assertMatch(await box.ok("trust"), /^trusted: 1 item/m);
    assertEquals(await waiting(box), []);
    box.write(caseWith("Bash", "Do something else."));
    assertEquals(await waiting(box), items);
  });

  it("is not the agent's to give", async () => {
    using box = new InProcess(caseWith("Bash"));
    const { code, stderr } = await box.exec([...box.program, "trust"], { env: { CLAUDECODE: "1" } });
    assertStringIncludes(stderr, "not the agent's");
    assertEquals([code, (await waiting(box)).length], [2, 1]);
  });
});
