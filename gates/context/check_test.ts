import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { loadedWith } from "../../tools/build/chunks.ts";

describe("what the context gate loads before it has something to say", () => {
  for (
    const [files, heavy] of [
      [
        ["gates/context/check.ts", "core/work/memory/for_file.ts"],
        /porter2|valibot|search\/(?:search|build)|redact|compose|guard\//,
      ],
      [["gates/context/on_prompt.ts"], /valibot|search\/build|redact|decisions\/|documents\/|guard\//],
      [["core/work/memory/for_prompt.ts"], /valibot|search\/build|redact/],
    ]
  ) {
    it(`${files.join(" and ")} stay light`, () => {
      const loaded = loadedWith(files);
      assertEquals([...loaded].filter((module) => heavy.test(module)), []);
    });
  }
});
