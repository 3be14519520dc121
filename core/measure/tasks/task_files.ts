// The rule files around a task: which of them a run has, and the keys under which it is stored.
import { relative } from "@std/path";
import { checkoutAt } from "../../base/git/checkout.ts";
import { sha256, shortHash } from "../../base/hash.ts";
import { lastOfEach, memoized } from "../../base/memo.ts";
import { isInside, realPath, statOf, userPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { plainText } from "../../base/text.ts";
import { type Check, checkHash, type Task, TASKS_FOLDER } from "../../cases/task/task.ts";
import type { Stage, Target } from "../../host/client.ts";
import { stageHarness } from "../../host/runner.ts";
import { openRuleFile, type RuleFile } from "../../rules/files/rule_files.ts";
import type { Ledger } from "../../rules/ledger/ledger.ts";
import { Company } from "../company.ts";

/** A task with some checks left out. `rules` are the ids of all that it had, so that its files stay the same. */
export type NarrowedTask = Task & { rules?: string[] };

/** The ids of the rules that it checks. */
export function rulesOf({ checks }: Task): string[] {
  return checks.map(({ rule }) => rule);
}

/** The `case` of a task's lines in the history. */
export function storedName({ name }: Task): string {
  return `${TASKS_FOLDER}/${name}`;
}

/** An outcome counts for as long as this holds: through any edit but one of that rule, that check or the prompt. */
export function outcomeKey(task: Task, check: Check, isInverted: boolean): string {
  return shortHash(checkHash(task, check) + (isInverted ? check.inverted : ""));
}

function lastOfEachFile(files: readonly Target[]): Target[] {
  return lastOfEach(files, (file) => realPath(file.path));
}

/** The rule files of a root as they are at one moment. */
export class TaskFiles {
  readonly root: Root;
  readonly #company: Company;
  readonly #places: Map<string, string | null>;
  readonly #openOnce = memoized((name: string) => openRuleFile(this.root, name));

  /** `places` are the files of rules, by id, where the ledger lacks them or is behind. */
  constructor({ root, rules }: Ledger, places: Iterable<[id: string, file: string]> = []) {
    this.root = root;
    this.#company = new Company(root);
    this.#places = new Map([...rules.map(({ id, target }): [string, string | null] => [id, target]), ...places]);
  }

  /** The files that hold the task's rules, or held them. */
  holders(task: NarrowedTask): RuleFile[] {
    const names = new Set((task.rules ?? rulesOf(task)).flatMap((id) => this.#places.get(id) ?? []));
    return [...names].filter((name) => statOf(userPath(this.root.dir, name))?.isFile).map(this.#openOnce);
  }

  /** Those files in their company. */
  #loaded(task: Task): RuleFile[] {
    const holders = this.holders(task);
    return [...holders, ...this.#company.beside(holders)];
  }

  #name(path: string): string {
    return relative(realPath(this.root.dir), realPath(path)).replaceAll("\\", "/");
  }

  /** Stands for which files the task starts with. */
  companyKey(task: Task): string {
    return shortHash(JSON.stringify([...new Set(this.#loaded(task).map(({ path }) => this.#name(path)))].sort()));
  }

  /** Stands for the text of every rule file that a run of the task could load, once `changed` have taken their place. */
  textKey(task: Task, changed: readonly Target[]): string {
    const texts = new Map<string, string | null>();
    for (const { path, text } of [...this.#company.all, ...this.#loaded(task)]) texts.set(this.#name(path), text);
    for (const { path, text } of changed) if (texts.has(this.#name(path))) texts.set(this.#name(path), text);
    return sha256(JSON.stringify([...texts].map(([name, text]) => [name, text && plainText(text)]).sort()));
  }

  /** Whether a copy of the repository could hold the task's rules. */
  canCopy(task: Task): boolean {
    const top = checkoutAt(this.root.dir)?.top;
    return top !== undefined && this.holders(task).every(({ path }) => isInside(realPath(top), realPath(path)));
  }

  /** The files to set in a copy: the task's own, whose arrival is then proven, and the changed ones that a team shares. */
  inCopy(task: Task, changed: readonly Target[]): Target[] {
    const own = this.holders(task);
    const isOwn = (path: string): boolean => own.some((file) => realPath(file.path) === realPath(path));
    return lastOfEachFile([...own, ...changed.filter(({ path }) => isOwn(path) || !this.#company.isPersonal(path))]);
  }

  /** The files for one prompt with no repository. A changed file is among them only if a session would load it. */
  stage(task: Task, changed: readonly Target[]): Stage {
    const { dir } = this.root;
    const personal = { isPersonal: this.#company.isPersonal, tested: [] };
    const loaded = this.#loaded(task);
    const arrived = stageHarness(dir, loaded, undefined, personal).arrivals.map(({ source }) => userPath(dir, source));
    const wanted = new Set([...loaded.map(({ path }) => path), ...arrived].map((path) => realPath(path)));
    const files = lastOfEachFile([...loaded, ...changed.filter(({ path }) => wanted.has(realPath(path)))]);
    return stageHarness(dir, files, undefined, personal);
  }
}
