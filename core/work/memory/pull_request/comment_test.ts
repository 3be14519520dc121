import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { commentBody, decisionsBehind } from "./comment.ts";

const markdown = new MarkdownIt({ html: true, linkify: true });
const PIECES = [..."`*_[]()<>#|~&!\\\n a", "<img src=x>", "@team", "#12", "https://a.example", "```", "\n# "];

function shapeOf(text) {
  const [title, rationale, reason] = Array(3).fill(`x${text}x`);
  const files = [{ path: `x${text}x`, reason }];
  const body = commentBody([{ title, rationale, files, rules_cited: [], rules_shown: [], commits: [] }]);
  return markdown.render(body).match(/<[^>]+>|[@#]\w/g);
}

describe("commentBody", () => {
  it("lets no text of the user's become markup, a mention or a reference", () => {
    const texts = fc.array(fc.constantFrom(...PIECES)).map((pieces) => pieces.join(" "));
    fc.assert(fc.property(texts, (text) => assertEquals(shapeOf(text), shapeOf("plain"))), { seed: 1 });
  });
});

it("decisionsBehind keeps the decisions that a commit names, each with the last reason of its files", () => {
  const change = (path, reason, decision) => ({ path, reason, decision });
  const links = [[change("a", "old", "D-1"), change("b", "chore", null)], [change("a", "new", "D-1")]];
  assertEquals(decisionsBehind(links.map((files) => ({ files })), [{ id: "D-2" }, { id: "D-1" }]), [
    { id: "D-1", files: [{ path: "a", reason: "new", committed: true }] },
  ]);
});
