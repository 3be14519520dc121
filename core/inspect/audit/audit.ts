import { isFixable, Refusal } from "../../base/errors.ts";
import { compareText, splitLines } from "../../base/text.ts";
import { DAY_MS } from "../../base/time.ts";
import { listCases } from "../../cases/discover.ts";
import { kindOf } from "../../base/store/folders.ts";
import { harnessOf, type Repo } from "../inventory/walk.ts";
import { readLedger } from "../../rules/ledger/ledger.ts";
import { pendingTags } from "../../rules/ledger/promotion.ts";
import { realPath } from "../../base/store/paths.ts";
import { type Root, rootAt } from "../../base/store/root.ts";
import { countSections, type Sections } from "./sections.ts";
import { basename } from "@std/path";
import { splitFrontMatter } from "../../base/markdown.ts";
import { ruleTokens } from "../../host/rule_tokens.ts";
import type { LoadedPiece } from "../../host/harness/piece.ts";
import { findBlocks } from "../../rules/files/blocks.ts";
import { readText } from "../../base/store/files.ts";
import { History } from "../../measure/history.ts";
import type { Host } from "../../host/host.ts";
import { withHost } from "../../host/registry.ts";

export interface LastRun {
  time: number;
  /** False when no history has a date, and the time is that of `latest.json`. */
  fromHistory: boolean;
  /** The mean score with the rules, over that invocation's lines. */
  meanWith: number | null;
}

/** When a root's cases were last run, or null. */
export function lastRunOf(root: Root): LastRun | null {
  let last = { time: -Infinity, sum: 0, lines: 0 };
  const { earlier } = new History(root, ({ time, with: score }) => {
    if (time === null || time < last.time) return;
    if (time > last.time) last = { time, sum: 0, lines: 0 };
    if (score === null) return;
    last.sum += score;
    last.lines++;
  });
  const time = last.time === -Infinity ? earlier.time : last.time;
  if (time === null) return null;
  return { time, fromHistory: time === last.time, meanWith: last.lines === 0 ? null : last.sum / last.lines };
}

export interface FileAudit {
  path: string;
  lines: number;
  /** Lines that start with `## `. */
  sections: number;
  /** Markers, those of other roots too. */
  rules: number;
  bytes: number;
  /** An estimate of what it adds to each request once it is loaded. Of a skill, that is its description. */
  tokens: number;
  /** Whether a session at the top of its repository loads it from the start. */
  always: boolean;
}

/** `piece` is the file as such a session loads it, if it does. */
export function auditFile(path: string, piece: LoadedPiece | undefined): FileAudit {
  const text = readText(path) ?? "";
  const lines = splitLines(text);
  return {
    path,
    lines: lines.length,
    sections: lines.filter((line) => line.startsWith("## ")).length,
    rules: text.includes("trimwrit:") ? findBlocks(path, text).length : 0,
    bytes: Deno.statSync(path).size,
    tokens: piece?.tokens ?? (basename(path) === "SKILL.md" ? 0 : ruleTokens(splitFrontMatter(text).body)),
    always: piece?.always ?? false,
  };
}

/** A figure is null when what it comes from could not be read. */
export interface RepoAudit {
  dir: string;
  evals: string | null;
  /** By path. */
  files: FileAudit[];
  /** An estimate for each request of a session at its top, with the user's and parent folders' files. */
  tokens: number | null;
  /** The same for each host. `tokens` is the first of them. */
  hosts: { host: Host; tokens: number }[];
  cases: number | null;
  ledger: { corrections: number; pending: number } | null;
  lastRun: LastRun | null;
  /** Null too when `adopt` has never run here. */
  sections: Sections | null;
}

function ledgerCounts(root: Root): RepoAudit["ledger"] {
  if (kindOf(root.ledger) === "missing") return { corrections: 0, pending: 0 };
  if (kindOf(root.ledger) !== "file") throw new Refusal(`${root.ledger} is not a file that can be read.`);
  const ledger = readLedger(root);
  return { corrections: ledger.corrections.length, pending: pendingTags(ledger).length };
}

/** Reads a repository's harness files and records. What cannot be read goes to `onFault`, and never stops it. */
export function auditRepo(repo: Repo, hosts: readonly Host[], onFault: (reason: string) => void): RepoAudit {
  const { dir, evals } = repo;
  const attempt = <T>(read: () => T): T | null => {
    try {
      return read();
    } catch (error) {
      if (!isFixable(error)) throw error;
      onFault(error.message);
      return null;
    }
  };
  const root = rootAt(dir, evals ?? undefined);
  const views = hosts.flatMap((host) => attempt(() => ({ host, ...withHost(host, () => harnessOf(repo)) })) ?? []);
  const listed = views.length > 0 ? views.flatMap(({ paths }) => paths) : repo.files;
  const paths = [...Map.groupBy(listed, realPath).values()].map(([first]) => first!);
  // A file is counted as the first host that loads it does.
  const loaded = views.toReversed().flatMap(({ harness }) => harness.pieces);
  const pieces = new Map(loaded.map((piece) => [realPath(piece.path), piece]));
  const cases = evals === null ? [] : attempt(() => listCases(root));
  return {
    dir,
    evals,
    files: paths.toSorted(compareText)
      .flatMap((path) => attempt(() => auditFile(path, pieces.get(realPath(path)))) ?? []),
    tokens: views[0]?.harness.tokens ?? null,
    hosts: views.map(({ host, harness: { tokens } }) => ({ host, tokens })),
    cases: cases?.length ?? null,
    ledger: attempt(() => ledgerCounts(root)),
    lastRun: evals === null ? null : attempt(() => lastRunOf(root)),
    sections: attempt(() => countSections(root, cases ?? [])),
  };
}

/** What needs looking at. */
export interface Gaps {
  zeroCases: RepoAudit[];
  /** They have cases, which were never run or not lately. */
  stale: RepoAudit[];
  /** Files with markers, in a repository with no folder of cases. */
  unmeasured: FileAudit[];
  /** They have adopted sections, which neither a marker nor a unit ties to a case. */
  adopted: RepoAudit[];
}

export function gapsIn(repos: readonly RepoAudit[], staleDays: number): Gaps {
  const oldest = Date.now() - staleDays * DAY_MS;
  return {
    zeroCases: repos.filter(({ cases }) => cases === 0),
    stale: repos.filter(({ cases, lastRun }) => cases && (lastRun === null || lastRun.time < oldest)),
    unmeasured: repos.flatMap(({ evals, files }) => evals === null ? files.filter(({ rules }) => rules > 0) : []),
    adopted: repos.filter(({ sections }) => sections?.uncased),
  };
}
