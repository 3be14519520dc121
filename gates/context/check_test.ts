import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { loadedWith } from "../../tools/build/chunks.ts";

describe("what the context gate loads before it has something to say", () => {
  for (
    const [files, heavy] of [
      [["check", "file_memory"], /porter2|valibot|search\/(?:search|build)|redact|compose|guard\//],
      [["on_prompt"], /valibot|search\/build|redact|decisions\/|documents\/|guard\//],
      [["prompt_memory"], /valibot|search\/build|redact/],
    ]
  ) {
    it(`${files.join(" and ")} stay light`, () => {
      const loaded = loadedWith(files.map((file) => `gates/context/${file}.ts`));
      assertEquals([...loaded].filter((module) => heavy.test(module)), []);
    });
  }
});
