// `audit` against `find` on a large tree, and the memory of `report` and `stats` on a million lines.
import { join } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { writeAll } from "../../core/base/store/files.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { launch, medians, peakMemory, product, reportTable } from "./timing.ts";

const ROUNDS = 5;
const REPOSITORIES = 200;
const FILES = 200_000;
const LINES = 1_000_000;
const SKIPPED = "node_modules .git worktrees *.worktrees __pycache__ dist build .venv venv _archive plugins".split(" ");

function makeTree(box: Sandbox, perFolder: number): void {
  const section = (index: number): string => `## Topic ${index}\n\n${"- Run the tests before a commit.\n".repeat(8)}\n`;
  for (let repo = 0; repo < REPOSITORIES; repo++) {
    box.write({
      [`r${repo}/.git/HEAD`]: "ref: refs/heads/main\n",
      [`r${repo}/CLAUDE.md`]: Array.from({ length: 10 }, (_, index) => section(index)).join(""),
      [`r${repo}/.claude/rules/style.md`]: section(0),
      [`r${repo}/.claude/skills/ship/SKILL.md`]: "---\nname: ship\ndescription: Make a release\n---\nTag it.\n",
      [`r${repo}/node_modules/a/CLAUDE.md`]: section(0),
    });
    for (let index = 0; index < FILES / REPOSITORIES / perFolder; index++) {
      const folder = box.path(`r${repo}/src/m${index % 10}/p${index}`);
      Deno.mkdirSync(folder, { recursive: true });
      for (let file = 0; file < perFolder; file++) Deno.createSync(join(folder, `f${file}.ts`)).close();
    }
  }
}

async function auditRow(program: string, perFolder: number): Promise<string[]> {
  using box = new Sandbox();
  makeTree(box, perFolder);
  const any = (test: string, names: string[]): string[] => names.flatMap((name) => ["-o", test, name]).slice(1);
  const wanted = any("-path", ["*/CLAUDE.md", "*/.claude/rules/*.md", "*/.claude/skills/*/SKILL.md"]);
  const find = {
    argv: ["find", ".", "(", ...any("-name", SKIPPED), ")", "-prune", "-o", "(", ...wanted, ")", "-print"],
  };
  const audit = { argv: [program, "audit", "--json"] };
  const listed = (await launch(box, find)).stdout.trim().split("\n").length;
  const found = JSON.parse((await launch(box, audit)).stdout).summary.harness_count;
  if (found !== listed) throw new Refusal(`audit found ${found} harness files, and find ${listed}.`);
  const [findMs = 0, auditMs = 0] = await medians(box, [find, audit], ROUNDS);
  const times = [findMs, auditMs].map((ms) => `${Math.round(ms)} ms`);
  return [`${perFolder}`, `${found}`, ...times, (auditMs / findMs).toFixed(2)];
}

/** Every line has a uid of its own, which is the worst case for de-duplication. */
function writeLog(path: string, rowAt: (index: number, at: string) => object): void {
  const file = Deno.createSync(path);
  for (let start = 0; start < LINES; start += 10_000) {
    const lines = Array.from({ length: 10_000 }, (_, offset) => start + offset).map((index) => {
      const row = rowAt(index, new Date(Date.UTC(2026, 0, 1) + index * 1000).toISOString());
      return `${JSON.stringify({ ...row, uid: index.toString(16).padStart(16, "0") })}\n`;
    });
    writeAll(file, lines.join(""));
  }
  file.close();
}

function historyRow(index: number, ts: string): object {
  const [both, name] = [{ with: 1, without: 1 }, `${index % 500}`.padStart(4, "0")];
  const keys = { with: `with${name}`.padEnd(64, "0"), without: `without${name}`.padEnd(64, "0") };
  const counts = { passes: { with: 1, without: 0 }, measured: both, attempted: both };
  return { ts, case: `${name}-a-case`, with: 1, without: 0, delta: 1, runs: 1, keys, ...counts };
}

async function memoryRows(program: string): Promise<string[][]> {
  using box = new Sandbox();
  const logs: Record<string, Parameters<typeof writeLog>[1]> = {
    stats: (index) => ({ rule: `r${index % 500}`, status: index % 7 ? "PASS" : "FAIL", margin: index / 1000 }),
    "report --ledger": (id, at) => ({
      kind: "correction",
      id: `${id}`,
      at,
      text: `not so, ${id}`,
      tag: `t${id % 500}`,
    }),
    "report --refusals": (index, at) => ({ at, door: `door${index % 20}`, took_effect: index % 2 === 0 }),
    "report --history": historyRow,
  };
  const measure = async (name: string, words: string[]): Promise<string[]> => {
    const start = performance.now();
    const memory = await peakMemory(box, { argv: [program, ...words, "--json"] });
    return [name, memory, `${((performance.now() - start) / 1000).toFixed(1)} s`];
  };
  const [rows, together]: [string[][], string[]] = [[], ["report"]];
  for (const [command, rowAt] of Object.entries(logs)) {
    const words = [...command.split(" "), box.path(`${rows.length}.jsonl`)];
    writeLog(words.at(-1)!, rowAt);
    rows.push(await measure(command, words));
    if (words[0] === "report") together.push(...words.slice(1));
  }
  return [...rows, await measure("report, all three", together)];
}

export async function benchInventory(): Promise<void> {
  const program = await product();
  reportTable(["Files in a folder", "Harness files", "find", "audit", "Ratio"], [
    await auditRow(program, 10),
    await auditRow(program, 100),
  ]);
  reportTable(["A million lines", "Peak memory", "Time"], await memoryRows(program));
}
