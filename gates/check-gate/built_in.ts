import { basename } from "@std/path";
import { excerpt } from "../../core/base/text.ts";
import { displayPath } from "../../core/base/store/paths.ts";
import type { Objection } from "../kit/gate.ts";
import { isDataFile, oddWords } from "./concerns.ts";
import { MOST_BYTES, type Write } from "./writes.ts";

// `redact` hides whatever might be a secret. A refusal needs more: the hidden word must also look like a real one.

const MADE_UP = /example|sample|dummy|fake|test|your|changeme|placeholder|redacted|xxxx|123456|abcdef|000000/i;
/** A public address on a chain, and the payload of the token that every JWT tutorial shows. */
const PUBLIC = /^0x|\.eyJzdWIiOiIxMjM0NTY3ODkw/;

/** Random text keeps changing between digits, capitals and small letters. A name does so once a word. */
function looksRandom(word: string): boolean {
  const changes = word.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z])/g)?.length ?? 0;
  return /\d/.test(word) && changes >= word.length / 4;
}

/** The secrets in a text. In a sample, such as a test, only a token that its issuer's prefix gives away counts. */
async function secretsIn(text: string, isSample: boolean): Promise<string[]> {
  const candidates = [...new Set(oddWords(text))].filter((word) =>
    !MADE_UP.test(word) && !PUBLIC.test(word) && new Set(word).size >= 10
  );
  if (candidates.length === 0) return [];
  const { redact } = await import("../../core/base/redact.ts");
  const kept = new Set(oddWords(redact(text)));
  return candidates.filter((word) => {
    if (kept.has(word)) return false;
    const isIssued = redact(word) !== word && !word.startsWith("eyJ");
    return isIssued || (!isSample && looksRandom(word));
  });
}

/** Where broken text is the point. */
const FIXTURE = /(?:^|[/._-])(?:testdata|fixtures?|snapshots?|invalid|malformed|broken)[/._-]/i;
const TEST = /(?:^|[/._-])(?:tests?|specs?|mocks?)[/._-]|[a-z]Tests?\.\w+$/;
/** `<<<<<<< SEARCH` belongs to a prompt for a model. */
const MARKER = /^(?:<{7}|>{7}) (?!SEARCH$|REPLACE$)[^\s<>].*/gm;

/** `name` is the path as it is shown, so that the folders above the project decide nothing. */
type BuiltIn = (write: Write, name: string) => Promise<string | null>;

const secrets: BuiltIn = async ({ path, added, before }, name) => {
  // That is where a secret belongs. Whether the agent may write there is for credential-guard to say.
  if (/^\.env(?:\.|$)|\.env$/.test(basename(path)) && !/example|sample|template|dist/.test(basename(path))) return null;
  const found = await secretsIn(added, FIXTURE.test(name) || TEST.test(name));
  if (found.length === 0) return null;
  const present = await before() ?? "";
  const secret = found.slice(0, 1000).find((word) => !present.includes(word));
  if (secret === undefined) return null;
  const line = added.slice(0, added.indexOf(secret)).split("\n").length;
  return `line ${line} of the new text holds what looks like a secret (${secret.slice(0, 4)}...). ` +
    "Read it from the environment, or write a placeholder with EXAMPLE in it.";
};

const conflictMarkers: BuiltIn = async (write, name) => {
  if (write.added.search(MARKER) === -1) return null;
  if (FIXTURE.test(name) || TEST.test(name) || /\.(?:diff|patch|rej|orig)$/i.test(name)) return null;
  const shown = /\.(?:mdx?|markdown)$/i.test(name) && (await import("../../core/base/prose/clean.ts")).withoutFences;
  const markers = (text: string): string[] => (shown ? shown(text) : text).match(MARKER) ?? [];
  const after = markers(await write.after() ?? write.added);
  if (after.length <= markers(await write.before() ?? "").length) return null;
  return `it would gain a merge conflict marker (${excerpt(after[0]!, 60)}). Write the resolved text without markers.`;
};

const syntax: BuiltIn = async (write, name) => {
  if (!isDataFile(name) || FIXTURE.test(name)) return null;
  const [before, after] = [await write.before(), await write.after()];
  if (before === null || after === null || after.length > MOST_BYTES) return null;
  const fault = await (await import("./syntax.ts")).syntaxFault(write.path, before, after);
  if (fault === null) return null;
  const { redact } = await import("../../core/base/redact.ts");
  return `${redact(fault).slice(0, 600)}\nCorrect it, in one edit that leaves the whole file valid.`;
};

const CHECKS: Record<string, BuiltIn> = { secrets, "conflict-markers": conflictMarkers, syntax };

export async function builtInObjection(write: Write, names: string[], projectDir: string): Promise<Objection | null> {
  const name = displayPath(projectDir, write.path);
  for (const check of names) {
    const fault = await CHECKS[check]!(write, name);
    if (fault) return { reason: `${excerpt(name, 200)}: ${fault}`, class: check.replace("-", "_") };
  }
  return null;
}
