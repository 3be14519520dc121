import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { pullRequestText } from "./pull_request.ts";

describe("the evidence in a pull request text", () => {
  const TABLE = {
    "<img src=x> [a](b) **c**": "\\<img src=x\\> \\[a\\](b) \\*\\*c\\*\\*",
    "ask @sam, fixes #12\n# at https://example.com": "ask `@sam,` fixes `#12` # at `https://example.com`",
    "`a<b>` stays, and a lone ` does not": "`a<b>` stays, and a lone \\` does not",
    [`the key ghp_${"a1B2".repeat(9)}`]: "the key \\[redacted\\]",
    'It contradicts CLAUDE.local.md:3, "Call me Sam"': "The evidence is in a private file.",
  };
  for (const [evidence, shown] of Object.entries(TABLE)) {
    it(`is written as ${shown}`, () => {
      const changes = [{
        covers: [],
        id: "a",
        kind: "k",
        file: "CLAUDE.md",
        line: 1,
        end: 1,
        evidence,
        edit: { action: "cut" },
      }];
      const text = pullRequestText({
        proposal: { changes, left: [] },
        removals: [],
        tokens: { before: 2, after: 1 },
        call: null,
        privateFiles: ["CLAUDE.local.md"],
      });
      assertEquals(text.trimEnd().split("\n").at(-1), `- \`CLAUDE.md:1\` deleted (k, \`a\`): ${shown}`);
    });
  }
});
