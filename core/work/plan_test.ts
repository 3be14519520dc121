import { assertEquals, assertMatch, assertNotEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { planFingerprint } from "./machine.ts";
import { planFaults, readPlan } from "./plan.ts";

const FILE = "- `src/a.py` (modify) -- add slugify";
const PLAN =
  `# Slugs\n## Files\n${FILE}\n## Analysis\nURLs need it.\n## Rules Applied\nR0007\n## Capabilities\n- [ ] slugs\n`;

describe("a plan", () => {
  const entries = [
    FILE,
    "* **Modify** `src/a.py` \u2014 add slugify",
    "1. `src/a.py` (modify): add slugify\n   - uses `re`",
    "| File | Type | Why |\n|---|---|---|\n| `src/a.py` | modify | add slugify |",
  ];
  for (const entry of entries) {
    it(`is read with ${JSON.stringify(entry)}`, () => {
      const text = PLAN.replace(FILE, entry);
      assertEquals(planFaults(text, ["R0007"]), []);
      assertEquals(readPlan(text), {
        title: "Slugs",
        analysis: "URLs need it.",
        files: [{ path: "src/a.py", type: "modify", reason: "add slugify" }],
        rules: ["R0007"],
      });
    });
  }

  const faults = [
    [FILE, "", /lists no file/],
    [FILE, "| File | Why |\n|---|---|", /lists no file/],
    [FILE, `\`\`\`\n${FILE}\n\`\`\``, /lists no file/],
    [FILE, "- `src/a.py`", /should read/],
    ["URLs need it.", "TBD", /Analysis is empty/],
    ["R0007", "R0007, SEC-INJ-001", /not shown: SEC-INJ-001$/],
    ["R0007", "the usual", /neither a rule id/],
    ["[ ]", "[X]", /already ticked/],
    ["- [ ] ", "", /no checkbox/],
  ];
  for (const [from, to, fault] of faults) {
    it(`fails with ${JSON.stringify(to)} for ${from}`, () =>
      assertMatch(planFaults(PLAN.replace(from, to), ["R0007"]).join(), fault));
  }

  it("may have no-break spaces", () =>
    assertEquals(planFaults(PLAN.replaceAll(" ", "\u00a0").replace("[\u00a0]", "[ ]"), []), []));
  it("has all its problems reported at once", () => assertEquals(planFaults("Do it.", []).length, 4));
  it("may cite any id when none was shown", () => assertEquals(planFaults(PLAN, []), []));

  it("keeps its fingerprint through ticks and line ends, and not through an edit", () => {
    assertEquals(
      planFingerprint(`\uFEFF${PLAN.replace("[ ]", "[x]").replaceAll("\n", " \r\n")}`),
      planFingerprint(PLAN),
    );
    assertNotEquals(planFingerprint(PLAN.replace("a.py", "b.py")), planFingerprint(PLAN));
  });
});
