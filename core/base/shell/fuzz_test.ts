// The generated commands are data. None is run.
import { assert, assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { analyseShell } from "./analyse.ts";
import { shellQuote } from "./quote.ts";

const PIECES = [
  ..."; & && || | ( ) { } $( ` ' \" \\ ${ $(( )) [[ ]] < > >> >& <<E E <<< <( = =( , .. * ~ # - -- -c -i -e -n -I {} x $x $@"
    .split(" "),
  ..."if then else fi for in do done while case esac f() f alias eval sh . cd pushd popd set shift local unset exit return"
    .split(" "),
  ..."break echo printf cat sed perl awk jq python3 xargs parallel find -exec -delete env sudo cp rm dd tr curl git clone mkdir"
    .split(" "),
  ...["\n", "\0", "", "''", "${x:-", "${x[", "${x%", "x=", "${#", "((", "for((", "time", "!", "coproc"],
];

it("any text gives an analysis with absolute paths", () => {
  const soup = fc.array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(" ", " ", "")), {
    maxLength: 24,
    size: "max",
  });
  fc.assert(
    fc.property(soup, (pieces) => {
      const { commands, writes } = analyseShell(pieces.flat().join(""), "/nowhere");
      assert(commands.every(({ dirs }) => dirs.length > 0));
      const paths = [...commands.flatMap(({ dirs }) => dirs), ...writes.map(({ path }) => path)];
      assert(paths.every((path) => path === null || path.startsWith("/")));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

const NESTINGS = [
  (inner) => `(${inner}\n)`,
  (inner) => `if x; then ${inner}\nfi`,
  (inner) => `for i in 1; do ${inner}\ndone`,
  (inner) => `x "$( ${inner}\n)"`,
  (inner) => `f() { ${inner}\n}; f`,
  (inner) => `sudo bash -c ${shellQuote(inner)}`,
  (inner) => `eval ${shellQuote(inner)}`,
  (inner) => `printf %s ${shellQuote(inner)} | sh`,
  (inner) => `c=${shellQuote(inner)}; sh -c "$c"`,
];

it("a command is found with its words, however it is nested", () => {
  const nestings = fc.array(fc.constantFrom(...NESTINGS), { maxLength: 5 });
  fc.assert(
    fc.property(fc.array(fc.string()), nestings, (words, around) => {
      const text = around.reduce((inner, nest) => nest(inner), ["git", ...words].map(shellQuote).join(" "));
      const { commands, unreadable } = analyseShell(text, "/nowhere");
      const found = commands.filter(({ program }) => program === "git").map(({ args }) => args);
      assertEquals([found, unreadable], [[words.map((word) => ({ text: word, known: true }))], null]);
    }),
    { seed: 1, numRuns: 400 },
  );
});
