// What a sandbox stores, and whether it came through a fault whole.
import { join, relative } from "@std/path";
import { plainFilesIn } from "../../core/host/scratch.ts";
import type { Sandbox } from "../testing/sandbox.ts";

/** Texts by the names that `Sandbox.path` takes. */
export type Snapshot = Map<string, string>;

/** Locks, files on their way into place, and the program's own launcher. */
const NOT_DATA = /\.(?:lock|tmp)$|^~\/\.trimwrit\/bin\/|^\.git\//;

export function snapshot(box: Sandbox): Snapshot {
  const names = [...plainFilesIn(box.dir), ...[...plainFilesIn(box.home)].map((name) => `~/${name}`)];
  return new Map(names.filter((name) => !NOT_DATA.test(name)).sort().map((name) => [name, box.read(name)]));
}

/** Puts the files back at the same paths, since the private stores know a project by its path. */
export function reset(box: Sandbox, files: Snapshot): void {
  for (const folder of [box.dir, box.home, box.tmp]) {
    for (const { name } of [...Deno.readDirSync(folder)]) {
      if (name !== ".git") Deno.removeSync(join(folder, name), { recursive: true });
    }
  }
  box.write(Object.fromEntries(files));
}

/** The text without what differs between two runs of one command: times, counts, uids and hashes. */
function shape(text: string): string {
  return text.replace(/[0-9a-f]{8,}|\d[\d.]*/g, "0");
}

function shapes(files: Snapshot): Snapshot {
  return new Map([...files].map(([name, text]) => [shape(name), shape(text)]));
}

export function isLog(name: string): boolean {
  return name.endsWith(".jsonl");
}

export function isSame(one: Snapshot, other: Snapshot): boolean {
  return JSON.stringify([...shapes(one)].sort()) === JSON.stringify([...shapes(other)].sort());
}

function isJson(line: string): boolean {
  try {
    JSON.parse(line);
    return true;
  } catch {
    return false;
  }
}

/** Logs that have lost a byte of `before`, or hold a part of a line. */
export function brokenLogs(before: Snapshot, now: Snapshot): string[] {
  return [...new Set([...before.keys(), ...now.keys()])].filter(isLog).flatMap((name) => {
    const text = now.get(name) ?? "";
    if (!text.startsWith(before.get(name) ?? "")) return [`${name} lost lines`];
    return text.split("\n").every((line) => line.trim() === "" || isJson(line)) ? [] : [`${name} has a torn line`];
  });
}

/** A folder is a case once it has a prompt, so by then it needs all of its files. */
function partialCases(now: Snapshot, finished: Snapshot): string[] {
  return [...now.keys()].filter((name) => name.endsWith("/prompt.md")).flatMap((prompt) => {
    const folder = prompt.slice(0, -"prompt.md".length);
    const missing = [...finished.keys()].filter((name) => name.startsWith(folder) && !now.has(name));
    return missing.map((name) => `the case ${folder} lacks ${relative(folder, name)}`);
  });
}

/** What is lost or half-written: each file must be as it was `before`, or as a `finished` command leaves it. */
export function losses(before: Snapshot, now: Snapshot, finished: Snapshot): string[] {
  const wanted = new Set([...finished].map(([name, text]) => shape(`${name}\n${text}`)));
  const gone = [...before.keys()].filter((name) => finished.has(name) && !now.has(name));
  const torn = [...now].filter(([name, text]) =>
    finished.has(name) && !isLog(name) && text !== before.get(name) && !wanted.has(shape(`${name}\n${text}`))
  );
  return [
    ...gone.map((name) => `${name} is gone`),
    ...torn.map(([name]) => `${name} is neither the old text nor the new`),
    ...brokenLogs(before, now),
    ...partialCases(now, finished),
  ];
}
