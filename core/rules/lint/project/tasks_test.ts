import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../../tools/testing/sandbox.ts";
import { readText } from "../../../base/store/files.ts";
import { RUNNERS } from "./tasks.ts";

describe("tasksIn", () => {
  const CASES = [
    ["npm", "package.json", '\uFEFF{"scripts": {"a": "", "b:c": ""}}', ["a", "b:c"]],
    ["npm", "package.json", "{", null],
    ["npm", "other.json", "{}", null],
    ["deno", "deno.jsonc", '{"tasks": {"a": ""}} // note', ["a"]],
    ["make", "Makefile", "URL := http://x\r\nA ::= 1\r\na b: c # d: e\r\n\techo f: g\r\nh\\:i::\r\n", [
      "a",
      "b",
      "h:i",
    ]],
    ["make", "Makefile", "%.o: %.c\n$(OUT)/app: x\na \\\n b:\n", ["a", "b"]],
    ["make", "Makefile", "-include more.mk\na:\n", null],
    ["make", "Makefile", "test-%:\n", null],
    ["make", "Makefile", "$(APPS):\n", null],
    ["just", "justfile", 'x := "1"\nalias t := test\n@test who="a:b": build\n  echo a: b\nbuild:\n', [
      "t",
      "test",
      "build",
    ]],
    ["just", "justfile", "mod web\na:\n", null],
  ];
  for (const [runner, file, text, expected] of CASES) {
    it(`${file}: ${JSON.stringify(text)}`, () => {
      using box = new Sandbox({ [file]: text });
      const { files, tasksIn } = RUNNERS.get(runner);
      assertEquals(files.includes(file) ? tasksIn(readText(`${box.dir}/${file}`)) : null, expected);
    });
  }
});
