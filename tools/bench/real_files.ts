// Splitting, cutting and `lint` on eight public rule files. They are other people's, so no test can hold them.
import { join } from "@std/path";
import * as fc from "fast-check";
import { Refusal } from "../../core/base/errors.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { checkCut, CHOICE, units } from "../testing/cuts.ts";
import { InProcess } from "../testing/in_process.ts";
import { SHARED } from "../testing/sandbox.ts";
import { reportTable } from "./timing.ts";

const CORPUS = join(SHARED, "corpus", "harness-files");
const FILES = 8;

/** A section that was pasted twice, and imports of files that are not in the corpus. */
const FINDINGS = [
  ...[380, 415].map((line) => `browser-use.md:${line} duplicate`),
  ...[9, 10, 11, 12].map((line) => `ccusage.md:${line} dead-import`),
];

export async function benchRealFiles(): Promise<void> {
  const names = statOf(CORPUS) ? [...Deno.readDirSync(CORPUS)].map(({ name }) => name) : [];
  const files = names.filter((name) => name.endsWith(".md")).sort();
  if (files.length !== FILES) throw new Refusal(`this benchmark needs the ${FILES} rule files of ${CORPUS}.`);
  const [rows, found]: [string[][], string[]] = [[], []];
  for (const file of files) {
    const [name = file, text] = [file.split("__")[1], Deno.readTextFileSync(join(CORPUS, file))];
    const shares = units(text).map((unit) => unit.text.length / text.length);
    const [covered, largest] = [shares.reduce((a, b) => a + b), Math.max(...shares)];
    if (covered <= 0.8 || largest >= 0.2) throw new Refusal(`${name} is split badly: ${covered}, ${largest}.`);
    fc.assert(fc.property(CHOICE, (chosen) => checkCut(text, chosen)), { seed: 3, numRuns: 8 });
    using box = new InProcess({ "CLAUDE.md": text });
    const findings: { line: number; kind: string }[] = JSON.parse((await box.run("lint", "--json")).stdout).findings;
    found.push(...findings.map(({ line, kind }) => `${name}:${line} ${kind}`));
    const percents = [covered, largest].map((share) => `${Math.round(share * 100)}%`);
    rows.push([name, `${shares.length}`, ...percents, `${findings.length}`]);
  }
  reportTable(["File", "Units", "Text in units", "Largest unit", "Findings"], rows);
  if (`${found.sort()}` !== `${FINDINGS.toSorted()}`) {
    throw new Refusal(`lint found ${found.join(", ")}, and should find ${FINDINGS.join(", ")}.`);
  }
}
