// Resetting a copy between runs, against copying it, on a project with 10,000 dependency files.
import { join } from "@std/path";
import { rootAt } from "../../core/base/store/root.ts";
import { removeTree, writeSeeds } from "../../core/host/scratch.ts";
import { Slot } from "../../core/measure/workspace/slot.ts";
import { makeTemplate } from "../../core/measure/workspace/template.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { reportTable } from "./timing.ts";

const ROUNDS = 7;

function files(count: number, name: (index: number) => string): Record<string, string> {
  return Object.fromEntries(
    Array.from({ length: count }, (_, at) => [name(at), `export const a = ${at};\n`.repeat(200)]),
  );
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function benchWorkspace(): Promise<void> {
  using box = new Sandbox({
    "CLAUDE.md": "- Keep files short.\n",
    ".gitignore": "node_modules\n",
    ...files(300, (at) => `src/area${at % 20}/file${at}.js`),
    ...files(10_000, (at) => `node_modules/p${at % 500}/${at % 3 ? "lib" : "dist"}/file${at}.js`),
  });
  for (const args of [["init"], ["add", "-A"], ["commit", "-m", "Start"]]) await box.git(...args);
  const { signal } = new AbortController();
  const template = await makeTemplate(join(box.tmp, "template"), box.dir, rootAt(box.dir), [], signal);
  const texts = new Map([["CLAUDE.md", ""]]);
  const rounds: number[][] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const slot = new Slot(template, join(box.tmp, "slot"), join(box.tmp, "temp"));
    const plain = await timed(() => box.exec(["cp", "-R", template.dir, join(box.tmp, "plain")]));
    const fill = await timed(() => slot.reset(texts, signal));
    const edits = ["src/area0/file0.js", "src/area1/new.js", "node_modules/p0/dist/file0.js", ".git/index"];
    writeSeeds(slot.top, edits.map((path) => ({ path, text: "changed\n" })));
    rounds.push([await timed(() => slot.reset(texts, signal)), fill, plain]);
    for (const name of ["slot", "plain"]) removeTree(join(box.tmp, name));
  }
  const median = (column: number): number => rounds.map((row) => row[column]!).sort((a, b) => a - b)[ROUNDS >> 1]!;
  reportTable(
    ["Step", "ms", "A reset, as a share of it"],
    ["Reset, with its scan", "Filling a worker's copy", "cp -R"]
      .map((name, column) => [name, median(column).toFixed(0), (median(0) / median(column)).toFixed(2)]),
  );
}
