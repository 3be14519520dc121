import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { readGitCall } from "./call.ts";
import { mayName, pushedBranches, readPush } from "./push.ts";

const word = (text) => ({ text, known: !text.includes("$") });

/** The branches that a push from `feat` reaches, with `+` for forced and `-` for deleted. */
function reached(line, config = {}) {
  const args = line.split(" ").map(word);
  const push = readPush(readGitCall({ program: "git", args, dirs: ["/"], env: new Map(), stdin: null, source: line }));
  return push.updates.flatMap((update) =>
    pushedBranches(push, update, word("feat"), (key) => config[key] ?? [])
      .map(({ text }) => (update.deletes ? "-" : update.forced ? "+" : "") + text)
  ).join(" ");
}

describe("a push", () => {
  for (
    const [line, expected, config] of [
      ["push", "feat"],
      ["-C sub -c a=b push -uf origin HEAD", "+feat"],
      ["push --force --no-force origin a", "a"],
      ["push --force-w origin a:refs/heads/b", "+b"],
      ["push -o -f origin a +b :c", "a +b -c"],
      ["push --del origin a", "-a"],
      ["push -f origin tag main", "+refs/tags/main"],
      ["push -f --tags", "+refs/tags/*"],
      ["push --mirror", "-*"],
      ["push origin +:", "+*"],
      ["push -f", "+main", { "push.default": ["upstream"], "branch.feat.merge": ["refs/heads/main"] }],
      ["push -f", "+feat", { "branch.feat.merge": ["refs/heads/main"] }],
      ["push -f", "+*", { "push.default": ["matching"] }],
      ["push -f", "+live", { "remote.origin.push": ["HEAD:refs/heads/live"] }],
    ]
  ) it(`${line} reaches ${expected}`, () => assertEquals(reached(line, config), expected));

  it("may name a branch by a pattern or a variable", () => {
    const names = ["main", "*", "refs/*", "$B", "ma$B", "fix/$B", "refs/tags/*", "main-menu", "*-old"];
    assertEquals(names.filter((name) => mayName(word(name), "main")), names.slice(0, 5));
  });
});
