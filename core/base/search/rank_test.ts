import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { buildIndex } from "./build.ts";
import { search } from "./search.ts";

function rank(documents, query, options = {}) {
  const index = buildIndex(documents.map(({ fields }) => fields), options.weights);
  return search(index, query, options).map(({ position, score }) => ({ id: documents[position].id, score }));
}

const DOCUMENTS = Object.entries({
  migrations: "A database migration must be reversible, and never drops a column that is still read.",
  secrets: "Keep passwords and tokens out of log messages.",
  retries: "Retry a failed network request with exponential backoff.",
  dates: "Store timestamps in UTC, and convert to the time zone for display.",
  tests: "Write a failing test before you fix a bug.",
}).map(([id, text]) => ({ id, fields: { text } }));
const ids = (...args) => rank(...args).map(({ id }) => id);

describe("rank", () => {
  for (
    const [query, expected] of [
      ["add a migration for the orders database", ["migrations"]],
      ["migrations", ["migrations"]],
      ["why is the token being logged?", ["secrets"]],
      ["write a poem about the sea", []],
      ["what time is it in Lima?", []],
      ["", []],
    ]
  ) {
    it(`gives ${expected.length} of five documents for "${query}"`, () =>
      assertEquals(ids(DOCUMENTS, query), expected));
  }

  it("ranks a poor fit when told not to abstain", () => {
    assertEquals(ids(DOCUMENTS, "write a poem about the sea", { abstain: false }), ["tests"]);
    assertEquals(ids([], "anything", { abstain: false }), []);
  });

  it("ranks an everyday word like any other that is as rare", () => {
    const both = ["copy", "zebra"].map((text) => ({ id: text, fields: { text } }));
    const [first, second] = rank(both, "copy zebra", { abstain: false });
    assertEquals(first.score, second.score);
  });

  it("weighs fields", () => {
    const both = [{ id: "a", fields: { x: "cache", y: "disk" } }, { id: "b", fields: { x: "disk", y: "cache" } }];
    assertEquals(ids(both, "cache", { weights: { x: 0.5 } }), ["b", "a"]);
    assertEquals(ids(both, "cache"), ["a", "b"]);
  });

  it("reads the end of a long query", () => {
    assertEquals(ids(DOCUMENTS, `${"at frame 0x00\n".repeat(9000)} retry the network request`), ["retries"]);
  });

  it("counts a word that too many documents have for its own list", () => {
    const many = Array.from({ length: 1000 }, (_, at) => ({ id: `${at}`, fields: { text: "cache cache disk" } }));
    const few = [{ id: "without", fields: { text: "zebra lock queue" } }, {
      id: "with",
      fields: { text: "zebra lock cache" },
    }];
    assertEquals(ids([...many, ...few], "zebra cache", { limit: 2, abstain: false }), ["with", "without"]);
  });

  it("gives, under a limit, the start of the whole ranking", () => {
    const text = fc.array(fc.constantFrom("cache", "disk", "queue", "lock", "the")).map((words) => words.join(" "));
    const property = fc.property(
      fc.array(text, { maxLength: 30 }),
      text,
      fc.integer({ min: 1, max: 9 }),
      (all, query, limit) => {
        const documents = all.map((text, at) => ({ id: `${at}`, fields: { text } }));
        const whole = rank(documents, query, { limit: 99, abstain: false });
        assertEquals(whole, whole.toSorted((a, b) => b.score - a.score || a.id - b.id));
        assertEquals(rank(documents, query, { limit, abstain: false }), whole.slice(0, limit));
      },
    );
    fc.assert(property, { seed: 1 });
  });
});
