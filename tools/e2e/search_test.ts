import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../testing/sandbox.ts";

const RULES = [
  { id: "DB-1", trigger: "When writing a database migration.", statement: "Make it reversible." },
  { id: "LOG-1", trigger: "When logging.", statement: "Keep tokens out of log messages." },
  { id: "ALL-1", statement: "Never run a database migration in production.", mandatory: true },
];
const jsonl = (rules) => rules.map((rule) => `${JSON.stringify(rule)}\n`).join("");
const found = async (box, ...args) => JSON.parse(await box.ok("rule", "search", "--json", ...args)).map(({ id }) => id);

describe("rule import and rule search", () => {
  it("keeps ids, ranks on-demand rules only, and abstains", async () => {
    using box = new Sandbox({ "rules.jsonl": jsonl(RULES) });
    assertStringIncludes(await box.ok("rule", "import", "rules.jsonl"), "3 rules (1 always on)");
    const [hit, ...others] = JSON.parse(await box.ok("rule", "search", "add a database migration", "--json"));
    assertEquals([Object.keys(hit), hit.id, others], [["id", "score"], "DB-1", []]);
    assertEquals(await found(box, "write a poem about the sea"), []);
    assertEquals(await found(box, "write a poem about the sea", "--no-abstain"), ["DB-1"]);
  });

  it("brings only what changed, and undoes no removal", async () => {
    using box = new Sandbox({ "rules.jsonl": jsonl(RULES) });
    await box.ok("rule", "import", "rules.jsonl");
    await box.ok("rule", "retire", "DB-1", "--reason", "unused", "--apply");
    const ledger = box.read(".trimwrit/ledger.jsonl");
    await box.ok("rule", "import", "rules.jsonl");
    assertEquals(box.read(".trimwrit/ledger.jsonl"), ledger);

    box.write({
      "rules.jsonl": jsonl([...RULES.map((rule) => ({ ...rule, statement: "Mind the zebra." })), RULES[1]]),
    });
    const { code, stdout, stderr } = await box.run("rule", "import", "rules.jsonl", "--json");
    assertEquals([code, JSON.parse(stdout).updated], [1, ["DB-1", "LOG-1", "ALL-1"]]);
    assertStringIncludes(stderr, "a second LOG-1");
    assertEquals(await found(box, "zebra"), ["LOG-1"]);
  });

  it("imports Markdown for every project, and rebuilds under parallel searches", async () => {
    using box = new Sandbox({ "rules/utc.md": "Store timestamps in UTC." });
    await box.ok("rule", "import", "rules", "--global");
    Deno.removeSync(box.path("~/.trimwrit/rule-index"), { recursive: true });
    const all = await Promise.all([1, 2, 3].map(() => found(box, "timestamps")));
    assertEquals(all.flat(), ["global:utc", "global:utc", "global:utc"]);
    assertEquals([...Deno.readDirSync(box.path("~/.trimwrit/rule-index"))].length, 1);
  });
});
