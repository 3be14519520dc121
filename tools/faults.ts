// `deno task faults [PART...] [--seed=N] [--only=TEXT]`: tries the compiled binary under faults. See docs/contributing/faults.md.
import { flagValues, parseWords } from "../cli/arguments.ts";
import { Refusal } from "../core/base/errors.ts";
import { Dice } from "./bench/transcripts/dice.ts";
import { build } from "./build.ts";
import { crowd } from "./faults/crowd.ts";
import { fullDisk, readOnly, unprivileged } from "./faults/disk.ts";
import { kills } from "./faults/kills.ts";
import { type Probe, runProbes } from "./faults/probe.ts";
import { snapshot } from "./faults/snapshot.ts";
import { commandSubjects, EXAMPLE_FILES, gateSubjects, spoiltFiles } from "./faults/sweep.ts";
import { makeWorld, type Outcome } from "./faults/world.ts";
import { rehearse } from "./faults/writes.ts";
import { report, runTask } from "./task.ts";
import { PROGRAMS, type Sandbox } from "./testing/sandbox.ts";

const FLAGS = {
  seed: { type: "integer", default: 1, help: "Chooses the points of the kills, and the inputs under --most" },
  only: { type: "text", default: "", help: "Only the writes, commands and events whose names match this pattern" },
  most: { type: "integer", min: 1, help: "At most so many bad inputs for each command or event" },
  binary: { type: "text", help: "Try this binary, and build none" },
} as const;

const KILLS_A_KIND = 20;

/** A part's trials by name. None runs until it is called. */
type Part = (box: Sandbox, seed: number, most?: number) => Promise<[name: string, run: () => Promise<Outcome>][]>;

function sweep(ofFiles: boolean): Part {
  return async (box, seed, most) => {
    const dice = new Dice(seed, 0);
    const some = (probes: Probe[]): Probe[] =>
      probes.map((probe) => ({ probe, lot: dice.roll() })).sort((a, b) => a.lot - b.lot).slice(0, most)
        .map(({ probe }) => probe);
    box.write(EXAMPLE_FILES);
    const world = snapshot(box);
    return [...await commandSubjects(), ...gateSubjects(box)].map((subject) => [
      subject.name,
      async () => runProbes(box, world, some(ofFiles ? await spoiltFiles(box, world, subject) : subject.probes)),
    ]);
  };
}

const PARTS: Record<string, Part> = {
  kills: async (box, seed) =>
    (await rehearse(box)).map((write) => [write.name, () => kills(box, write, KILLS_A_KIND, seed)]),
  "full-disk": async (box) =>
    (await rehearse(box)).map((write) => [write.name, () => fullDisk(box, write, [0, 1, 2, 3])]),
  "read-only": async (box) => {
    const wrapper = await unprivileged(box);
    if (wrapper === null) throw new Refusal("modes do not bind root, and no other user can start the binary here.");
    return (await rehearse(box)).map((write) => [write.name, () => readOnly(box, write, wrapper)]);
  },
  writers: (box) => Promise.resolve([["mixed", () => crowd(box)]]),
  input: sweep(false),
  files: sweep(true),
};

async function main(): Promise<number> {
  const { args, typed } = parseWords(Deno.args, FLAGS);
  const { seed, only, most, binary } = flagValues(FLAGS, typed);
  const unknown = args.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown) throw new Refusal(`there is no part "${unknown}". Choose from ${Object.keys(PARTS).join(", ")}.`);
  if (binary === undefined) await build();
  let [trials, found] = [0, 0];
  for (const part of args.length > 0 ? args : Object.keys(PARTS)) {
    using box = await makeWorld(binary === undefined ? PROGRAMS.binary : [Deno.realPathSync(binary)]);
    for (const [name, run] of (await PARTS[part]!(box, seed, most)).filter(([name]) => new RegExp(only).test(name))) {
      const { summary, problems } = await run();
      report(`${part}, ${name}: ${summary}, ${problems.length} problems`);
      for (const problem of problems) report(`  ${problem.trim().replaceAll("\n", " | ")}`);
      [trials, found] = [trials + 1, found + problems.length];
    }
  }
  if (trials === 0) throw new Refusal(`nothing matches --only=${only}.`);
  report(`${found} problems`);
  return found === 0 ? 0 : 1;
}

await runTask(main);
