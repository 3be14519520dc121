import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { readOptions } from "./options.ts";

const SPEC = { attached: "-i", flags: "--hard --force --force-with-lease" };
const read = (line, more) =>
  readOptions(line.split(" ").map((text) => ({ text, known: !text.includes("$") })), "-m --message", {
    ...SPEC,
    ...more,
  });

for (
  const [line, options, operands, more] of [
    ["-am x y", "-a -m=x", "y"],
    ["-amx-f y", "-a -m=x-f", "y"],
    ["-m --hard", "-m=--hard", ""],
    ["-m", "-m", ""],
    ["-i x -i.bak", "-i -i=.bak", "x"],
    ["--mes x --message=a=b --har", "--message=x --message=a=b --hard", ""],
    ["--force --forc --force-w --other", "--force --forc --force-with-lease --other", ""],
    ["a - -- -f b", "", "a - -f b"],
    ["-q$FLAGS $X", "-q", "$X"],
    ["-a run -f -- x", "-a", "run -f -- x", { stopAtOperand: true }],
  ]
) {
  it(`reads ${line}`, () => {
    const found = read(line, more);
    assertEquals(found.options.map(({ name, value }) => value ? `${name}=${value.text}` : name).join(" "), options);
    assertEquals(found.operands.map(({ text }) => text).join(" "), operands);
  });
}

it("gives the last value, and where the separator was", () => {
  const { value, separator } = read("a -m x --message=$Y -- b");
  assertEquals([value("-m", "--message"), separator], [{ text: "$Y", known: false }, 1]);
});
