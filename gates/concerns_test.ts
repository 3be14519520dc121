import { assert, assertEquals } from "@std/assert";
import { after, before, describe, it } from "@std/testing/bdd";
import { ROUTINE_VERBS } from "../core/base/git/routine.ts";
import { PLAIN_PROGRAMS } from "../core/base/shell/plain.ts";
import { gateWorld, judge } from "../tools/testing/gate_cases.ts";
import { GATES } from "./registry.ts";

const FOLDER = new URL("testdata/", import.meta.url);
const STORED = [...Deno.readDirSync(FOLDER)].filter(({ name }) => name.endsWith(".jsonl")).flatMap(({ name }) =>
  Deno.readTextFileSync(new URL(name, FOLDER)).trim().split("\n").map((line) => JSON.parse(line))
);

/** Each program that is taken for harmless, with words that are not so after another. */
const ROUTINE = [...PLAIN_PROGRAMS, ...ROUTINE_VERBS.map((verb) => `git ${verb}`), "git -C ../main log"].flatMap((
  program,
) =>
  ["-f -D main .", "pr create -R other/lib", "-X POST https://api.github.com/repos/other/lib/pulls"]
    .flatMap((words) => ["main", "foreign"].map((where) => ({ where, input: { command: `${program} ${words}` } })))
);
const CONFIGURED = [
  { input: { command: "echo 'a\tb' > a.txt" }, config: { "no-em-dash": { codepoints: [9] } } },
  { message: "Done \u{1F600}", config: { "no-em-dash": { codepoints: [0x1F600] } } },
  { message: "See ticket_x.", config: { "bare-id-gate": { id_patterns_extra: ["ticket_x"] } } },
];

describe("a gate's concerns", () => {
  let world;
  before(async () => world = await gateWorld());
  after(() => world[Symbol.dispose]());

  for (const gate of GATES.filter(({ concerns }) => concerns)) {
    it(`${gate.name} skips only what its check has nothing to say about`, async () => {
      let skipped = 0;
      for (const one of [...STORED, ...ROUTINE, ...CONFIGURED]) {
        const concerns = async (event, context) => {
          if (await gate.concerns(event, context)) return false;
          skipped++;
          return true;
        };
        // With the test turned round, the check runs on just what would have been skipped.
        const prompted = (event, context) => event.name === "prompt" || concerns(event, context);
        assertEquals(await judge({ ...gate, concerns: prompted }, one, world), {}, JSON.stringify(one));
      }
      assert(skipped > 0);
    });
  }
});
