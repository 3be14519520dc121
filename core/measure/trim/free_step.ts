// The step of `trim` that calls no model: what lint shows to be wrong or needless, as changes that can be made.
import { sumOf } from "@std/collections/sum-of";
import { dirname, join } from "@std/path";
import { memoized } from "../../base/memo.ts";
import { displayPath, isInside, realPath, userPath } from "../../base/store/paths.ts";
import { privacyIn } from "../../base/store/private.ts";
import { type Root, withRootLock } from "../../base/store/root.ts";
import { plainText } from "../../base/text.ts";
import { type Harness, harnessAt } from "../../host/harness/harness.ts";
import type { OtherPiece } from "../../host/harness/piece.ts";
import { ruleTokens } from "../../host/rule_tokens.ts";
import { bareWords } from "../../rules/files/broken_markers.ts";
import { isMarkdown } from "../../rules/files/markers.ts";
import { openRuleFile, type RuleFile } from "../../rules/files/rule_files.ts";
import { type Ledger, readLedger } from "../../rules/ledger/ledger.ts";
import { contains, type Finding, type Lines, overlap } from "../../rules/lint/finding.ts";
import { lintHarness, type LintResult } from "../../rules/lint/lint.ts";
import { requestOf } from "../../rules/lint/allowed.ts";
import { type Named, namedIn, type Request, requireMayGo, whyItStays } from "../../rules/remove/may_go.ts";
import { applyPlan, restoredIds } from "./apply.ts";
import { type Change, changesOf, stemOf } from "./changes.ts";
import { placesAfter, type Plan, planChanges, tokensSaved, whyItDoesNotFit } from "./plan.ts";

/** Of a skill, a command or an agent, only the description loads. */
const LOADED_WHOLE: readonly string[] = ["instructions", "rule", "import", "memory"];

interface FreeOptions {
  installed: Parameters<typeof lintHarness>[1]["installed"];
  /** The files that the user named. Empty for all. */
  files?: readonly string[];
  /** The units that the user named, if any. */
  units?: readonly (Lines & { file: string; id: string })[];
}

/** A plan, and what it leaves to the owner. */
export interface Proposal extends Plan {
  /** Estimates, of what loads on every request. */
  tokens: { before: number; after: number };
  /** The findings that it does not fix. `why` is set where a fix is blocked. */
  left: (Finding & { why: string | null })[];
  /** The suggestions that could be taken, and were not. */
  offered: Change[];
}

/** A file of the project that the user names is checked also when no session loads it. */
function withNamed(harness: Harness, names: readonly string[]): Harness {
  const { dir, pieces, others } = harness;
  const known = new Set([...pieces, ...others].map(({ path }) => realPath(path)));
  const named = [...new Set(names.map((name) => realPath(userPath(dir, name))))]
    .filter((path) => !known.has(path) && isInside(dir, path) && isMarkdown(path))
    .map((path): OtherPiece => ({
      name: displayPath(dir, path),
      path,
      folder: dirname(path),
      kind: "import",
      scope: "project",
      always: false,
      hidden: true,
      tokens: 0,
    }));
  return { ...harness, others: [...others, ...named] };
}

export class FreeStep {
  readonly #open: (name: string) => RuleFile;
  #privacy: ((path: string) => boolean) | undefined;
  readonly #refused = new Map<Change, string>();
  readonly #restored: Set<string>;
  readonly #named: Named;
  readonly #requests = new Map<string, Request>();
  readonly #always: Set<string>;
  readonly findings: Finding[];
  /** Those of the named files and units, whether or not they can be made. */
  readonly changes: Change[];

  private constructor(
    readonly ledger: Ledger,
    readonly harness: Harness,
    readonly lint: LintResult,
    openReal: (path: string) => RuleFile,
    { files = [], units }: FreeOptions,
  ) {
    this.#open = (name) => openReal(this.#real(name));
    const named = new Set(files.map((name) => this.#real(name)));
    const chosen = (file: string, test: (unit: Lines) => boolean): boolean =>
      (named.size === 0 || named.has(this.#real(file))) &&
      (!units || units.some((unit) => this.#real(unit.file) === this.#real(file) && test(unit)));
    const always = harness.pieces.filter(({ always, kind }) => always && LOADED_WHOLE.includes(kind));
    this.#always = new Set(always.map(({ path }) => realPath(path)));
    this.#restored = restoredIds(ledger);
    this.findings = lint.findings
      .filter(({ file, line, end = line }) => chosen(file, (unit) => overlap(unit, { line, end })));
    this.changes = changesOf(lint, this.linesOf)
      .filter((change) => chosen(change.file, (unit) => contains(unit, change)));
    this.#named = namedIn(harness.dir, files, units?.map(({ id }) => id));
    this.#findRefusals();
  }

  /** Checks the harness. It writes nothing in the project. */
  static async open(root: Root, options: FreeOptions, harness: Harness = harnessAt(root.dir)): Promise<FreeStep> {
    harness = withNamed(harness, options.files ?? []);
    const openReal = memoized((path: string) => openRuleFile({ ...root, dir: harness.dir }, path));
    // Read before the checks do, so that an edit made in between is noticed and not cut at the wrong lines.
    for (const { kind, path } of [...harness.pieces, ...harness.others]) {
      if (LOADED_WHOLE.includes(kind)) openReal(realPath(path));
    }
    const lint = await lintHarness(root, { installed: options.installed, harness, keepAll: true });
    return new FreeStep(readLedger(root), harness, lint, openReal, options);
  }

  #real(name: string): string {
    return realPath(userPath(this.harness.dir, name));
  }

  readonly linesOf = memoized((name: string): string[] => plainText(this.#open(name).text).split("\n"));

  /** Whether a file's words must stay out of anything that is committed or published. */
  readonly isPrivate = (name: string): boolean =>
    (this.#privacy ??= privacyIn(this.ledger.root))(userPath(this.harness.dir, name));

  #findRefusals(): void {
    const textLeftIn = memoized((path: string): string => {
      const lines = [...this.linesOf(path)];
      for (const { file, line, end, edit } of this.changes) {
        if (edit.action !== "replace" && this.#real(file) === path) lines.fill("\0", line - 1, end);
      }
      return bareWords(lines.join("\n"));
    });
    const staysElsewhere = ({ path }: RuleFile, { line, end }: Lines): boolean => {
      const words = bareWords(this.linesOf(path).slice(line - 1, end).join("\n"));
      // A copy in one person's file keeps nobody else safe.
      return [...this.#always, path].filter((other) => this.isPrivate(path) || !this.isPrivate(other))
        .some((other) => textLeftIn(other).includes(words));
    };
    for (const change of this.changes) {
      const file = this.#open(change.file);
      const asked = requestOf(file, { ...change, isFix: !!change.finding }, (lines) => staysElsewhere(file, lines));
      const request = { ...asked, named: this.#named };
      this.#requests.set(change.id, request);
      const why = whyItStays(this.ledger, request) ?? this.#whyNotThere(change) ??
        whyItDoesNotFit(change, this.linesOf(change.file), this.#open);
      if (why) this.#refused.set(change, why);
    }
  }

  #whyNotThere({ file, edit }: Change): string | null {
    if (edit.action !== "move") return null;
    const real = this.#real(edit.to);
    if (!isInside(this.harness.dir, real) || !isMarkdown(real)) return `${edit.to} is no Markdown file of the project`;
    if (this.isPrivate(file) === this.isPrivate(edit.to)) return null;
    return this.isPrivate(file) ? `the file is private, and ${edit.to} is not` : `git would not keep ${edit.to}`;
  }

  /** The proposal, with what is left at the lines that it has once the changes are made. */
  afterApplying(proposal: Proposal): Proposal {
    const placeAfter = placesAfter(proposal, this.#open);
    const edited = ({ file }: { file: string }): boolean =>
      proposal.edits.some(({ path }) => path === this.#real(file));
    const place: typeof placeAfter = (file, line) => edited({ file }) ? placeAfter(file, line) : { file, line };
    const moved = <T extends { file: string; line: number; end?: number }>(one: T): T => ({
      ...one,
      ...place(one.file, one.line),
      ...one.end && { end: place(one.file, one.end).line },
    });
    return {
      ...proposal,
      left: proposal.left.map((one) => edited(one) ? { ...moved(one), fix: undefined } : one),
      blocked: proposal.blocked.map(({ change, why }) => ({ change: moved(change), why })),
      offered: proposal.offered.map(moved),
    };
  }

  /** Makes the plan's changes, if the ledger as it is now still lets each go. Returns the id of the call. */
  apply(plan: Plan): string {
    const { root } = this.ledger;
    return withRootLock(root, () => {
      const ledger = readLedger(root);
      for (const { id } of plan.changes) requireMayGo(ledger, this.#requests.get(id)!);
      return applyPlan(root, plan);
    });
  }

  /** The plan for these changes alone. */
  planOf(changes: readonly Change[]): Plan {
    return planChanges(changes, this.#open);
  }

  saving(edits: Parameters<typeof tokensSaved>[0]): number {
    return tokensSaved(edits, (path) => this.#always.has(realPath(path)));
  }

  /** The tokens that come back, where a copy becomes an import of its source. */
  #imported({ changes }: Plan): number {
    return sumOf(changes, ({ file, edit }) => {
      if (edit.action !== "cut" || !edit.leave || !this.#always.has(this.#real(file))) return 0;
      return ruleTokens(plainText(this.#open(join(dirname(file), edit.leave.slice("@".length))).text));
    });
  }

  /**
   * Every fix, and the suggestions that `take` names by id, by kind or as `all`. What was restored needs its id.
   * `going` are lines that something else deletes.
   */
  propose(take: ReadonlySet<string>, going: readonly (Lines & { file: string })[] = []): Proposal {
    const whyNot = (change: Change): string | null =>
      this.#refused.get(change) ??
        (this.#restored.has(stemOf(change.id)) && !take.has(change.id)
          ? `it was restored; --take ${change.id} makes it again`
          : null);
    const asked = ({ finding, id, kind }: Change): boolean =>
      !!finding || [id, kind, "all"].some((word) => take.has(word));
    const wanted = this.changes.filter(asked)
      .filter((change) => !going.some((lines) => lines.file === change.file && contains(lines, change)));
    const plan = this.planOf(wanted.filter((change) => whyNot(change) === null));
    const blocked = wanted.flatMap((change) => whyNot(change) === null ? [] : { change, why: whyNot(change)! })
      .concat(plan.blocked);
    const whys = new Map(blocked.map(({ change, why }) => [change.finding, why]));
    const fixed = new Set(plan.changes.flatMap((change) => [change, ...change.covers]).map(({ finding }) => finding));
    const cuts = Map.groupBy(plan.changes.filter(({ edit }) => edit.action === "cut"), ({ file }) => file);
    const left = this.findings.filter((finding) => {
      const { file, line, end = line } = finding;
      return !fixed.has(finding) && !cuts.get(file)?.some((cut) => contains(cut, { line, end }));
    }).map((finding) => ({ ...finding, why: whys.get(finding) ?? null }));
    const before = this.harness.tokens;
    return {
      ...plan,
      blocked,
      left,
      offered: this.changes.filter((change) => !asked(change) && whyNot(change) === null),
      tokens: { before, after: before - this.saving(plan.edits) + this.#imported(plan) },
    };
  }
}
