import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { hook, stop } from "../testing/hooks.ts";
import { REPOSITORY, Sandbox } from "../testing/sandbox.ts";

const stored = (name) => Deno.readTextFileSync(join(REPOSITORY, "tools/e2e/testdata/stored-1/project", name));
const asStored = (...names) => names.map((name) => [name, stored(name.replace(/^\./, "dot."))]);
const CASE = "evals/0001-no-banana";
const CONFIG = "trimwrit-gates.json";

const FILES = [
  ...asStored("CLAUDE.md", ".trimwrit/ledger.jsonl", "evals/results/history.jsonl"),
  ...asStored(`${CASE}/prompt.md`, `${CASE}/graders/forbids-banana.md`, `${CASE}/trimwrit.json`),
  [`~/.claude/${CONFIG}`, '{\n  // While I try it.\n  "no-em-dash": { "mode": "warn" }\n}\n'],
  ["stats.jsonl", '{"rule": "café", "status": "PASS"}\n{"rule": "café", "status": "FAIL"}\n'],
];

const SAVED = {
  "with a byte order mark and CRLF": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  "with lone CR line ends": (text) => text.replaceAll("\n", "\r"),
  "with no last line end": (text) => text.trimEnd(),
};

describe("files as people save them", () => {
  for (const [name, save] of Object.entries(SAVED)) {
    it(`read the same ${name}`, async () => {
      using box = new Sandbox(Object.fromEntries(FILES.map(([path, text]) => [path, save(text)])));
      assertMatch(await box.ok("trim", "--list"), /U3a11c6 +CLAUDE.md:5 .* Indent with two spaces\./);
      assertStringIncludes(await box.ok("check"), "1 case(s), 1 grader(s) checked, 0 failure(s)");
      assertStringIncludes((await hook(box, "no-em-dash", stop("One \u2014 two."))).notice, "would have refused");
      const stats = JSON.parse(await box.ok("stats", "stats.jsonl", "--json"));
      assertEquals([stats.total_rows, stats.malformed], [2, 0]);

      assertStringIncludes(await box.ok("log", "one more"), "correction 0007");
      const { corrections, cases } = JSON.parse(await box.ok("report", "--json"));
      assertEquals([corrections.count, corrections.malformed, cases.malformed], [7, 0, 0]);
      assertEquals(cases.latest[0].passes, { with: 6, without: 0 });
    });
  }

  it("name a damaged line by its number, and keep its id taken, with lone CR line ends", async () => {
    const lines = [stored("dot.trimwrit/ledger.jsonl").split("\n")[0], '{"kind":"correction","id":"0002","te'];
    using box = new Sandbox({ ".trimwrit/ledger.jsonl": lines.join("\r") });
    assertStringIncludes((await box.run("show")).stderr, "line 2 is damaged");
    assertStringIncludes(await box.ok("log", "one more"), "correction 0003");
  });

  it("are named by trust when they cannot be read", async () => {
    using box = new Sandbox({ [`.claude/${CONFIG}`]: '```json\n{"no-em-dash": {"mode": "warn"}}\n```\n' });
    assertStringIncludes((await box.run("trust")).stderr, `${CONFIG} is not valid JSON`);
  });
});
