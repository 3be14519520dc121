import { redact } from "../../base/redact.ts";
import { compareText } from "../../base/text.ts";
import { type Harness, harnessAt } from "../../host/harness/harness.ts";
import { textOrNote } from "../../host/harness/piece.ts";
import { isMarkdown } from "../files/markers.ts";
import { type Ledger, readLedger } from "../ledger/ledger.ts";
import { displayPath, isInside, realPath, userPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import type { Check, LintInput } from "./check.ts";
import { CHECKS, FACT_CHECKS } from "./checks.ts";
import { type Document, readDocument } from "./markdown/document.ts";
import type { Finding } from "./finding.ts";
import { Screen } from "./screen.ts";
import { silence } from "./silenced.ts";
import { Repository } from "./project/repository.ts";
import { suggest } from "./suggest/suggest.ts";
import type { Suggestion } from "./suggestion.ts";
import { host, hostNamed } from "../../host/registry.ts";
import { otherViews } from "../../host/harness/views.ts";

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
    .map((piece) => readDocument(piece, piece.folder, textOrNote(piece.path, []) ?? ""));
}

/** The skills and pages that moves have made. Their paths and commands still start where they did. */
function movedDocuments({ root, trims }: Ledger, dir: string, loaded: readonly Document[]): Document[] {
  const known = new Set(loaded.map(({ piece }) => realPath(piece.path)));
  const made = trims.flatMap((row) =>
    row.kind === "edit" && row.created ? realPath(userPath(root.dir, row.target)) : []
  );
  return [...new Set(made)].filter((path) => !known.has(path) && isInside(realPath(dir), path) && isMarkdown(path))
    .map((path) => {
      const piece = {
        name: displayPath(dir, path),
        path,
        kind: "import",
        scope: "project",
        always: false,
        tokens: 0,
      } as const;
      return readDocument(piece, dir, textOrNote(path, []) ?? "");
    });
}

async function findingsOf(check: Check, input: LintInput): Promise<Finding[]> {
  const findings = await check.find(input);
  const stray = findings.find(({ kind }) => !Object.hasOwn(check.kinds, kind));
  if (stray) throw new Error(`a check reported the kind "${stray.kind}", which is not among its kinds`);
  return findings;
}

const rank = ({ kind }: Finding): number => kind === "against-linter" ? 0 : 1;

/** What is wrong with the harness that loads in a root. It writes nothing, and quotes no secret. */
export async function lintHarness(
  root: Root,
  { installed, harness = harnessAt(root.dir), ci = false, keepAll = false }: LintOptions,
): Promise<LintResult> {
  const { dir } = harness;
  const settings = (await host.checks()).reviewSettings(dir, ci);
  const skipped = new Map<string, LintResult["skipped"][number]>();
  const input: LintInput = {
    harness,
    views: [{ host: await hostNamed(host.name), harness }, ...await otherViews(dir)],
    ledger: readLedger(root),
    documents: documentsOf(harness),
    repository: await Repository.open(dir),
    settings,
    installed,
    skip: (check, why) => skipped.set(`${check} ${why}`, { check, why }),
  };
  const withMoved = {
    ...input,
    documents: [...input.documents, ...movedDocuments(input.ledger, dir, input.documents)],
  };
  const screen = new Screen(input.ledger, withMoved.documents);
  const all = [
    ...(await Promise.all(CHECKS.map((check) => findingsOf(check, FACT_CHECKS.includes(check) ? withMoved : input))))
      .flat(),
    ...[...harness.unreadable, ...settings.unreadable].map(({ path, reason }): Finding => ({
      file: displayPath(dir, path),
      line: 1,
      kind: "unreadable",
      message: reason,
      remedy: "Until it can be read, it is neither counted nor checked.",
    })),
  ].flatMap((finding) => screen.finding(finding, keepAll)).map((finding) => ({
    ...finding,
    message: redact(finding.message),
    remedy: redact(finding.remedy),
  }))
    .sort((a, b) => rank(a) - rank(b) || compareText(a.file, b.file) || a.line - b.line);
  const { findings, silenced } = silence(all, withMoved);
  if (input.ledger.damage.length > 0) input.skip("suggestions", "The ledger has a damaged line, which may be a pin.");
  const suggestions = (await suggest(input, findings)).filter((one) => keepAll || screen.allows(one));
  return { findings, silenced, suggestions, skipped: [...skipped.values()] };
}
