// The findings that a team had when it took up `lint`, known by hashes that hold wherever their lines move.
import { join } from "@std/path";
import * as v from "valibot";
import { shortHash } from "../../base/hash.ts";
import { memoized } from "../../base/memo.ts";
import { readText, writeJson } from "../../base/store/files.ts";
import { displayPath, realPath, userPath } from "../../base/store/paths.ts";
import { privacyIn } from "../../base/store/private.ts";
import type { Root } from "../../base/store/root.ts";
import { compareText, oneLine } from "../../base/text.ts";
import { validateJson } from "../../base/validate.ts";
import { textOrNote } from "../../host/harness/piece.ts";
import { isMarkdown } from "../files/markers.ts";
import type { Finding } from "./finding.ts";

/** The line that these name is not what is wrong. */
const ABOUT_THE_FILE = ["file-never-loaded", "scope-ignored", "cut-off", "unreadable"];

const Baseline = v.record(v.string(), v.array(v.string()));

/** What a finding is known by. Findings of one kind on the same words share it. */
interface Fingerprint {
  /** From the project's folder, with links resolved. */
  file: string;
  /** `KIND:HASH`. */
  key: string;
}

/** A message may name other lines and commits, so it is used only where the file has no words of a rule. */
export function fingerprintsIn(dir: string): (finding: Finding) => Fingerprint {
  const linesIn = memoized((path: string) => (textOrNote(path, []) ?? "").split("\n"));
  const wordsOf = (path: string, { line, end = line, message }: Finding): string =>
    isMarkdown(path)
      ? linesIn(path).slice(line - 1, end).join("\n").replace(/^\s*(?:[-*+]|\d+[.)])\s/, "")
      : message.replaceAll(dir, ".").replace(/\bline \d+/g, "");
  return (finding) => {
    const path = realPath(userPath(dir, finding.file));
    const file = displayPath(realPath(dir), path);
    const words = ABOUT_THE_FILE.includes(finding.kind) ? "" : oneLine(wordsOf(path, finding));
    return { file, key: `${finding.kind}:${shortHash(`${file}\n${words}`)}` };
  };
}

export function baselinePath(root: Root): string {
  return join(root.data, "lint-baseline.json");
}

/** Replaces the baseline. A private file is not even named in it. `dir` is where the findings' paths start. */
export function writeBaseline(root: Root, dir: string, findings: readonly Finding[]): void {
  const isPrivate = privacyIn(root);
  const prints = findings.filter(({ file }) => !isPrivate(userPath(dir, file))).map(fingerprintsIn(dir))
    .sort((a, b) => compareText(a.file, b.file) || compareText(a.key, b.key));
  const files = [...Map.groupBy(prints, ({ file }) => file)].map(([file, own]) => [file, own.map(({ key }) => key)]);
  writeJson(baselinePath(root), Object.fromEntries(files));
}

/** Those that the baseline lacks. Where the same words have more than it holds, any may be the new one, so all count. */
export function newFindings<F extends Finding>(root: Root, dir: string, findings: readonly F[]): F[] {
  const path = baselinePath(root);
  const baseline = validateJson(Baseline, readText(path)?.trim() || "{}", displayPath(root.dir, path));
  const known = Map.groupBy(Object.values(baseline).flat(), (key) => key);
  const fingerprint = fingerprintsIn(dir);
  const keys = findings.map((finding) => fingerprint(finding).key);
  const found = Map.groupBy(keys, (key) => key);
  return findings.filter((_, at) => found.get(keys[at]!)!.length > (known.get(keys[at]!)?.length ?? 0));
}
