import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { analyseShell } from "./analyse.ts";
import { analysePlain, PLAIN_PROGRAMS } from "./plain.ts";

const WORDS = `test run exec eval -c -e -i -o -x -- - --help a.txt sub link sub/.. missing . / 2 a=b x:y rm sh rev-parse
  --show-toplevel init clone 'a;b' "a|b" '' "" a"b"'c' '$x' "it's" '*' "~" '{a,b}' "é" "!" 2>&1 2>/dev/null >/dev/null`
  .split(/\s+/).concat(
    "> /dev/null",
    "2> /dev/null",
    "'a b'",
    '"a  b"',
    "-n 1,5p",
    "-n '2p'",
    "-n 'w b'",
    "-ro",
    "--output=b",
  )
  .concat(String.raw`"a\|b" "\(a\.\)" "\n" "\\" "\$x" "\""`.split(" "));
const ODD = [
  ...`$x "$x" * ~ {a,b} # ! \\ ' " & |& ;; ( ) < > >x >>x 2>&1x a2>&1 >/dev/null2 \`a\``.split(" "),
  "\n",
  "\t",
];

describe("analysePlain", () => {
  it("reads everyday lines, and leaves the others to the parser", () => {
    using box = new Sandbox({ "sub/a.txt": "" });
    const isRead = (line) => analysePlain(line, box.dir) !== null;
    const plain = ["npm test 2>&1 | tail -20", "cd sub && git commit -m 'Fix it'", 'grep -rn "a b" . 2>/dev/null; ls'];
    plain.push("sed -n 1,40p a.txt | sort -u", String.raw`grep -n "a\|b" a.txt | jq -r .a && date`);
    assertEquals(plain.filter((line) => !isRead(line)), []);
    const others = [
      "",
      "ls > a",
      "ls $(rm a)",
      "rm a",
      "sed -n 1p -i a",
      "sort -ro a b",
      "A=1 ls",
      "cd missing; ls",
      "./git x",
      "ls &",
      "ls |",
      "ls\nrm a",
    ];
    assertEquals(others.filter(isRead), []);
  });

  it("gives nothing but what the full analysis gives", () => {
    using box = new Sandbox({ "sub/a.txt": "", "a.txt": "rm b\n" });
    Deno.symlinkSync(box.path("sub"), box.path("link"));
    const mostly = (usual, rare) =>
      fc.oneof({ weight: 20, arbitrary: fc.constantFrom(...usual) }, {
        weight: 1,
        arbitrary: fc.constantFrom(...rare),
      });
    const step = fc.tuple(
      mostly([...PLAIN_PROGRAMS, "sed -n 1,5p"], ["cd", "'git'", "git=1", "2>&1", "exit", ""]),
      fc.array(mostly(WORDS, ODD), { maxLength: 3 }),
    ).map((words) => words.flat().join(" "));
    const operator = fc.constantFrom(" && ", "&&", " || ", " | ", "|", "; ", ";");
    const start = fc.option(
      fc.tuple(fc.constantFrom("cd sub", "cd link", "cd /", "cd a.txt", "cd -", "cd"), operator),
      {
        freq: 2,
      },
    );
    const line = fc.tuple(start, step, fc.array(fc.tuple(operator, step), { maxLength: 3 }));
    let read = 0;
    fc.assert(
      fc.property(line.map((parts) => parts.flat(2).join("")), (line) => {
        const plain = analysePlain(line, box.dir);
        if (plain === null) return;
        read++;
        assertEquals(plain, analyseShell(line, box.dir));
      }),
      { seed: 1, numRuns: 10_000 },
    );
    assert(read > 2000, `only ${read} lines were plain`);
  });
});
