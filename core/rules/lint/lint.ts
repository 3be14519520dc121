import { redact } from "../../base/redact.ts";
import { displayPath, isInside, realPath, userPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { compareText } from "../../base/text.ts";
import { type Harness, harnessAt } from "../../host/harness/harness.ts";
import { otherViews } from "../../host/harness/views.ts";
import type { HostName } from "../../host/host.ts";
import { host, hostNamed } from "../../host/registry.ts";
import { isMarkdown } from "../files/markers.ts";
import { type Ledger, readLedger } from "../ledger/ledger.ts";
import { allowedFinding, allowsSuggestion } from "./allowed.ts";
import type { Check, LintInput } from "./check.ts";
import { CHECKS } from "./checks.ts";
import type { Fault, Finding, Suggestion } from "./finding.ts";
import { type Document, readDocument } from "./markdown/document.ts";
import { Repository } from "./project/repository.ts";
import { silence } from "./silenced.ts";
import { suggest } from "./suggest/suggest.ts";

interface LintOptions extends Pick<LintInput, "installed"> {
  /** What `harnessAt` gave for this root, when the caller has it already. */
  harness?: Harness;
  /** The hooks run on another machine than this one. */
  ci?: boolean;
  /** Keeps the fixes and suggestions that may not be made, for a caller that asks `whyItStays` itself. */
  keepAll?: boolean;
}

export interface LintResult {
  /** Advice that fails the project's linter, then the rest, each by file and line. */
  findings: Finding[];
  /** The findings that a comment silences. Nothing acts on them. */
  silenced: Finding[];
  /** By file and line. None overlaps another, though one may hold the fix of a finding. */
  suggestions: Suggestion[];
  /** What could not be checked, and why. */
  skipped: { check: string; why: string }[];
}

function documentsOf({ pieces, others, dir }: Harness): Document[] {
  return [...pieces.map((piece) => ({ ...piece, folder: dir })), ...others]
    .filter(({ kind, path }) => ["instructions", "rule", "import"].includes(kind) && /\.(?:md|markdown)$/i.test(path))
    .map((piece) => readDocument(piece, piece.folder));
}

/** The skills and pages that moves have made. Their paths and commands still start where they did. */
function movedDocuments({ root, trims }: Ledger, dir: string, loaded: readonly Document[]): Document[] {
  const known = new Set(loaded.map(({ path }) => realPath(path)));
  const made = trims.flatMap((row) =>
    row.kind === "edit" && row.created ? realPath(userPath(root.dir, row.target)) : []
  );
  const piece = { kind: "import", scope: "project", always: false, tokens: 0 } as const;
  return [...new Set(made)].filter((path) => !known.has(path) && isInside(realPath(dir), path) && isMarkdown(path))
    .map((path) => readDocument({ ...piece, path, name: displayPath(dir, path) }, dir));
}

async function findingsOf(check: Check, input: LintInput, moved: readonly Document[]): Promise<Finding[]> {
  const checksFacts = Object.values(check.kinds).some(({ isFalse }) => isFalse);
  const findings = await check.find(checksFacts ? { ...input, documents: [...input.documents, ...moved] } : input);
  const stray = findings.find(({ kind }) => !Object.hasOwn(check.kinds, kind));
  if (stray) throw new Error(`a check reported the kind "${stray.kind}", which is not among its kinds`);
  return findings;
}

const redacted = <T extends Fault>(one: T): T => ({ ...one, message: redact(one.message), remedy: redact(one.remedy) });
const rank = ({ kind }: Finding): number => kind === "against-linter" ? 0 : 1;

/** What is wrong with the harness that loads in a root. It writes nothing, and quotes no secret. */
export async function lintHarness(
  root: Root,
  { installed, harness = harnessAt(root.dir), ci = false, keepAll = false }: LintOptions,
): Promise<LintResult> {
  const { dir } = harness;
  const ledger = readLedger(root);
  const skipped = new Map<string, LintResult["skipped"][number]>();
  const input: LintInput = {
    harness,
    views: [{ host: await hostNamed(host.name), harness }, ...otherViews(dir)],
    ledger,
    documents: documentsOf(harness),
    repository: await Repository.open(dir),
    settings: (await host.checks()).reviewSettings(dir, ci),
    installed,
    skip: (check, why) => skipped.set(`${check} ${why}`, { check, why }),
  };
  const moved = movedDocuments(ledger, dir, input.documents);
  const documents = new Map([...input.documents, ...moved].map((document) => [document.name, document]));
  const all = (await Promise.all(CHECKS.map((check) => findingsOf(check, input, moved)))).flat()
    .flatMap((finding) => allowedFinding(ledger, documents.get(finding.file), finding, keepAll) ?? []).map(redacted)
    .sort((a, b) => rank(a) - rank(b) || compareText(a.file, b.file) || a.line - b.line);
  const { findings, silenced } = silence(all, [...documents.values()], input.skip);
  if (ledger.damage.length > 0) input.skip("suggestions", "The ledger has a damaged line, which may be a pin.");
  const suggestions = (await suggest(input, findings)).map(redacted)
    .filter((one) => keepAll || allowsSuggestion(ledger, documents.get(one.file)!, one));
  return { findings, silenced, suggestions, skipped: [...skipped.values()] };
}

/** With several hosts, `host` is the one whose `trim` makes the fix. */
export type HostedFinding = Finding & { host?: HostName };

/** Several hosts' findings as one list. What an earlier host found on a line is said again only to give it a fix. */
export function saidOnce(dir: string, lists: readonly { host: HostName; findings: Finding[] }[]): HostedFinding[] {
  if (lists.length === 1) return lists[0]!.findings;
  const said = new Map<string, HostedFinding[]>();
  for (const { host, findings } of lists) {
    const places = Map.groupBy(findings, ({ file, line, kind }) => `${realPath(userPath(dir, file))}:${line}:${kind}`);
    for (const [place, group] of places) {
      const earlier = said.get(place);
      if (earlier && (earlier.some(({ fix }) => fix) || !group.some(({ fix }) => fix))) continue;
      said.set(place, group.map((finding) => ({ ...finding, host })));
    }
  }
  return [...said.values()].flat().sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
}
