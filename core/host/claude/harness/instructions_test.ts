import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { readInstructions } from "./instructions.ts";

it("readInstructions reads a body with nothing to parse as it reads one with a comment", () => {
  for (const body of ["", " \n", "# A\n\n- b  `c`\n\n<div>d</div>\n", "See &#64;a.md", "See &commat;a.md"]) {
    assertEquals(readInstructions(body), readInstructions(`<!-- x -->\n\n${body}`), body);
  }
});
