import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { promptFaults } from "./prompt.ts";

describe("promptFaults", () => {
  const refused = [
    "",
    "/usage",
    "/plugin:skill do it",
    "@/etc/hosts",
    "See @~/notes.md.",
    "See\n@../a#L1",
    "See @a/../../b",
    'See @"/a b.txt"',
    'See @" ../a"',
    'See @"a b/../.."',
    "```\n@/a\n```",
    "See\u3002@/a",
    `See @${"a/".repeat(3000)}${"../".repeat(3001)}b`,
  ];
  const accepted = [
    "/etc/hosts is wrong",
    "Run /usage",
    "/* a comment */",
    "Mail me@/x or a@example.com",
    "Import from `@/lib` or '@/lib', and @scope/name",
    "See @src/../a.md and @a..b",
  ];
  const title = (prompt) => JSON.stringify(prompt.slice(0, 40));
  for (const prompt of refused) it(`refuses ${title(prompt)}`, () => assertEquals(promptFaults(prompt).length, 1));
  for (const prompt of accepted) it(`accepts ${title(prompt)}`, () => assertEquals(promptFaults(prompt), []));
});
