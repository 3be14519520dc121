// `mine scan` on synthetic transcripts: what it finds, and its time and memory.
import { join } from "@std/path";
import { Remark } from "../../core/mine/remarks.ts";
import { readJsonl } from "../../core/base/store/jsonl.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { report } from "../task.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { makeTranscripts, type Truth } from "./make_transcripts.ts";
import { compileBaseline, type Launch, launch, medians, peakMemory, product, reportTable } from "./timing.ts";

const ROUNDS = 5;

/** It reads the files that a scan reads, and no subagent's. */
const BARE_LOOP = `
let records = 0;
for (const folder of Deno.readDirSync(Deno.args[0])) {
  for (const { name, isFile } of Deno.readDirSync(Deno.args[0] + "/" + folder.name)) {
    if (!isFile) continue;
    for (const line of Deno.readTextFileSync(Deno.args[0] + "/" + folder.name + "/" + name).split("\\n")) {
      try { if (line && JSON.parse(line)) records++; } catch { /* torn */ }
    }
  }
}
console.log(records);`;

function coldScan(box: Sandbox, program: string): Launch {
  const state = box.path("~/.trimwrit");
  const before = (): void => void (statOf(state) && Deno.removeSync(state, { recursive: true }));
  return { argv: [program, "mine", "scan", "--json"], before };
}

/** The share of each kind of prompt that became a remark. */
function recallRows(box: Sandbox, { prompts }: Truth): string[][] {
  const left = new Map<string, number>();
  for (
    const { session, text } of readJsonl(box.path("~/.trimwrit/remarks.jsonl"), Remark, ({ reason }) => report(reason))
  ) {
    left.set(session + text, (left.get(session + text) ?? 0) + 1);
  }
  // Of two prompts with the same words, it is the later that a repeat makes a remark.
  const judged = prompts.toReversed().map((prompt) => {
    const remarks = left.get(prompt.session + prompt.text) ?? 0;
    left.set(prompt.session + prompt.text, remarks - 1);
    return { ...prompt, found: remarks > 0 };
  });
  const row = (name: string, some: readonly { found: boolean }[]): string[] => {
    const found = some.filter(({ found }) => found).length;
    return [name, `${found} of ${some.length} (${(100 * found / some.length).toFixed(1)}%)`];
  };
  return [true, false].flatMap((wanted) => {
    const group = judged.filter(({ correction }) => correction === wanted);
    const kinds = [...Map.groupBy(group, ({ kind }) => kind)].map(([kind, some]) => row(`of which ${kind}`, some));
    return [row(wanted ? "corrections found" : "other prompts taken as candidates", group), ...kinds];
  });
}

async function ordinaryHistory(program: string): Promise<void> {
  using box = new Sandbox();
  const truth = makeTranscripts(box.path("~/.claude"), 300);
  const cold = coldScan(box, program);
  const bare = { argv: [await compileBaseline(box, "bare", BARE_LOOP), join(box.path("~/.claude"), "projects")] };
  const [bareMs = 0, coldMs = 0] = await medians(box, [bare, cold], ROUNDS);
  const memory = await peakMemory(box, cold);
  const recall = recallRows(box, truth);
  const again = await launch(box, { argv: cold.argv });
  const { prompts, skipped, bytes_read: reread } = JSON.parse(again.stdout);
  const line = `${JSON.stringify({ type: "user", uuid: "new", message: { content: "Never push to main." } })}\n`;
  Deno.writeTextFileSync(truth.paths[0]!, line, { append: true });
  const grown = JSON.parse((await launch(box, { argv: cold.argv })).stdout);
  reportTable(["300 MB", "Result"], [
    ["prompts counted", `${prompts} of ${truth.prompts.length}`],
    ["malformed lines counted", `${skipped.malformed} of ${truth.malformedLines}`],
    ...recall,
    [
      "cold scan",
      `${Math.round(coldMs)} ms, ${(coldMs / bareMs).toFixed(2)} times the bare loop (${Math.round(bareMs)} ms)`,
    ],
    ["peak memory", memory],
    ["rescan", `${reread} bytes read, ${Math.round(again.ms)} ms`],
    [`rescan after ${line.length} new bytes`, `${grown.bytes_read} bytes read`],
  ]);
}

async function largeHistory(program: string, megabytes: number, oneFile: boolean): Promise<string[]> {
  using box = new Sandbox();
  const truth = makeTranscripts(box.path("~/.claude"), megabytes, { oneFile });
  const cold = coldScan(box, program);
  const memory = await peakMemory(box, cold);
  const again = { argv: cold.argv };
  const { prompts } = JSON.parse((await launch(box, again)).stdout);
  const name = `${megabytes} MB in ${oneFile ? "one file" : `${truth.paths.length} files`}`;
  return [name, `${prompts} of ${truth.prompts.length}`, memory, await peakMemory(box, again)];
}

export async function benchScan(): Promise<void> {
  await ordinaryHistory(await product());
}

/** Needs 3 GB of free space in the temporary folder, and some minutes. */
export async function benchScanLarge(): Promise<void> {
  const program = await product();
  reportTable(["History", "Prompts counted", "Peak memory", "On a rescan"], [
    await largeHistory(program, 600, true),
    await largeHistory(program, 3000, false),
  ]);
}
