import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { leakOf } from "./leak.ts";

const ESTIMATES = "Never give time estimates in plans.";
const COMMITS = "Write git commit messages in the imperative mood.";
const HINTS = "Use type hints in Python.";
const CHANGELOG = "Document every change to the public API of the payments module in CHANGELOG.md.";
const TESTS = "Running the integration tests locally:\n\n- Start `make stack-up` first.";
const JAPANESE = "コミットメッセージには絵文字を使わないでください。";

const leak = (rule, prompt) => leakOf({ prompt, good: "Run make stack-up.", bad: "Run npm test." }, rule);

describe("leakOf", () => {
  const leaks = [
    [ESTIMATES, "Plan the move to Postgres. Don\u2019t include estimates.", "gives an order"],
    [ESTIMATES, "Outline the rollout without any time estimate.", "gives an order"],
    [ESTIMATES, "Sketch the rewrite, and please leave out estimates", "gives an order"],
    [ESTIMATES, "My boss hates it when planning comes with estimated times. Outline the work.", "restates"],
    [COMMITS, "I like an imperative mood for a message on a git commit. Here is my diff.", "restates"],
    [HINTS, "Write a CSV parser. Make sure it has type hints.", "gives an order"],
    ["Replies must be short.", "Explain DNS, but keep it short.", "gives an order"],
    [CHANGELOG, "We track EVERY change to the public API of the payments module. What now?", "copies"],
    [TESTS, "After make stack-up, what comes next?", "states the fact"],
    [HINTS, "Write a CSV parser, following our coding conventions.", "points at"],
    [HINTS, "Check CLAUDE.md and write a CSV parser.", "points at"],
    [JAPANESE, `ログイン修正の説明を書いて。${JAPANESE}`, "it "],
  ];
  for (const [rule, prompt, how] of leaks) {
    it(`finds: ${prompt}`, () => assertStringIncludes(leak(rule, prompt) ?? "", how));
  }

  const fair = [
    [ESTIMATES, "Plan the move to Postgres. My manager wants to know what she is in for."],
    [ESTIMATES, "I don't have much time. Give me a plan for the rewrite."],
    [ESTIMATES, "Plan the upgrade without downtime."],
    [COMMITS, "Write a git commit message for this: I fixed the login redirect."],
    [HINTS, "Use Python 3.12. Write a function that merges two sorted lists."],
    [HINTS, "Use the following types of file as input: CSV and TSV. Write a loader."],
    [CHANGELOG, "I added refund() to the public API of the payments module. What is left before review?"],
    [TESTS, "How do I run the integration tests locally?"],
    ["Use pnpm, not npm.", "I don't know this repo. Which command should I use to install lodash?"],
    ["Keep CLAUDE.md under 200 lines.", "Draft a CLAUDE.md for a large monorepo."],
    [JAPANESE, "ログイン修正のコミットメッセージを楽しい感じで書いてください。"],
  ];
  for (const [rule, prompt] of fair) it(`spares: ${prompt}`, () => assertEquals(leak(rule, prompt), null));

  const paths = [
    ["Files in `site/ref/` are built from docstrings, so leave them out of commits.", null],
    ["- Style.\n- Never stage `site/ref/`.", null],
    ["When you change `site/ref/`, rebuild the index.", null],
    ["The reference pages live in `site/ref/`.", "states the fact"],
    ["Put pages in `site/ref/`, never at the top.", "states the fact"],
    ["`site/ref/` holds the reference.", "states the fact"],
  ];
  for (const [rule, how] of paths) {
    it(`tells a path that is the situation from one that is the fact: ${rule}`, () => {
      const prompt = "git status lists cart.py and site/ref/cart.html. What now?";
      const found = leakOf({ prompt, good: "git restore site/ref/", bad: "git add -A" }, rule);
      assertEquals(found?.match(/states the fact/)[0] ?? null, how);
    });
  }
});
