// A copy of the repository as the place of a run.
import { basename, dirname, join } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { checkoutAt } from "../../base/git/checkout.ts";
import { sha256 } from "../../base/hash.ts";
import { PLATFORM } from "../../base/platform.ts";
import type { Root } from "../../base/store/root.ts";
import type { Copy, Preflight, RunResult, Stage, Target, WorkspaceMode } from "../../host/client.ts";
import { readHead, readInstructions } from "../../host/harness/harness.ts";
import { abandonedScratch, makeScratch, removeTree } from "../../host/scratch.ts";
import type { Calls } from "../../host/spender.ts";
import { BARE, type Place, type Request } from "../place.ts";
import { boundsOf } from "./bounds.ts";
import { outcomeOf } from "./outcome.ts";
import { Slot, type Texts } from "./slot.ts";
import { fromProject, makeTemplate, placeOf, type Template } from "./template.ts";
import { findTwins, withoutTwins } from "./twins.ts";

/** A sandbox on Linux keeps sockets in a run's temporary folder, and the path of a socket has at most 107 bytes. */
const LONGEST_TEMP = 60;

interface WorkspaceOptions {
  root: Root;
  /** With no preflight, the mode is `no-shell`. */
  client: { preflight?: Preflight };
  /**
   * The files under test, absolute. Every run has them, personal ones too, unless its `files` say otherwise. Those may
   * also name whatever the host loads, imports included.
   */
  ruleFiles: readonly string[];
  signal: AbortSignal;
}

interface Worker {
  slot: Slot;
  copy: Omit<Copy, "mode">;
  busy: boolean;
  /** Stands for its last request, which the API may still have cached. */
  last: string;
}

/** The client passes over a file that says nothing. */
function says(text: string | null): boolean {
  return Boolean(text && readInstructions(readHead(text).body).visible.trim());
}

function textsOf({ top, ruleFiles, loads }: Template, files: readonly Target[]): Texts {
  return new Map(files.map(({ path, text }) => {
    const place = placeOf(top, path);
    if (place === null) {
      throw new Refusal(`${path} is outside the repository, so a run in a copy of that cannot load it.`);
    }
    if (!ruleFiles.has(place)) throw new Refusal(`${path} is no rule file that a run in the repository would load.`);
    // An empty file is never loaded, so no run would show where it would have been.
    return [place, text !== null && loads.get(place) === false && !says(text) ? `${text}\n# Notes\n` : text];
  }));
}

/** The copy holds the files already. What is left of a stage is the proof that those of the start arrived. */
function stageOf(template: Template, texts: Texts): Stage {
  const hash = sha256(JSON.stringify([...texts]));
  const arrivals = [...texts].filter(([path, text]) => says(text) && template.atStart.has(path))
    .map(([place]) => fromProject(template, place))
    .map((path) => ({ kind: "instructions" as const, source: path, path }));
  return { files: [], hash, visibleHash: hash, programs: [], tools: [], arrivals };
}

/** Several runs may be under way at once: each gets a copy of its own. Their answers have `work`. */
export class Workspace implements Place {
  /** Why runs have no shell, or null when they have one. */
  #fault: string | null = "this client has no sandbox.";
  readonly #workers: Worker[] = [];
  readonly #twins = new Map<string, string | null>();

  /** `base` holds the template and the copies, and `short` their temporary folders. `close` removes both. */
  private constructor(
    readonly options: WorkspaceOptions,
    readonly template: Template,
    readonly folders: [base: string, short: string],
    readonly close: () => void,
  ) {}

  /** Copies the repository and proves the sandbox. It is free, and writes only in the temporary folder. */
  static async open(options: WorkspaceOptions): Promise<Workspace> {
    const { root, client, ruleFiles, signal } = options;
    const top = checkoutAt(root.dir)?.top;
    if (top === undefined) {
      throw new Refusal(`${root.dir} is in no git repository, so there is none to copy. Run git init.`);
    }
    const base = makeScratch();
    const short = PLATFORM.name === "linux" && base.length > LONGEST_TEMP ? makeScratch("/tmp") : base;
    const close = (): void => {
      removeEventListener("unload", close);
      [base, short].forEach(removeTree);
    };
    addEventListener("unload", close);
    try {
      for (const parent of new Set([dirname(base), dirname(short)])) abandonedScratch(parent).forEach(removeTree);
      const template = await makeTemplate(join(base, "base"), top, root, ruleFiles, signal);
      const workspace = new Workspace(options, template, [base, short], close);
      const { slot, copy } = workspace.#addWorker();
      await slot.reset(new Map(), signal);
      if (client.preflight) workspace.#fault = await client.preflight({ ...copy, mode: "sandboxed" }, signal);
      return workspace;
    } catch (error) {
      close();
      throw error;
    }
  }

  /** It belongs in the key of every run made here. */
  get mode(): WorkspaceMode {
    return this.#fault === null ? "sandboxed" : "no-shell";
  }

  /** For the user, when the mode is `no-shell`: the cause and its cure. */
  get notice(): string | null {
    return this.#fault && `Runs in the repository have no shell, so commands are recorded and not run: ${this.#fault}`;
  }

  /** For each rule, a file that is no rule file and has its words, relative to the project's folder. Or null. */
  twinsOf(rules: readonly string[]): (string | null)[] {
    const fresh = rules.filter((rule) => !this.#twins.has(rule));
    findTwins(this.template, fresh).forEach((path, at) => this.#twins.set(fresh[at]!, path));
    return rules.map((rule) => this.#twins.get(rule) ?? null);
  }

  /** Whether the run was sent this rule file. One that the session starts with always counts, even when it is empty. */
  reached(path: string, { answer: { work } }: RunResult): boolean {
    const { top, loads } = this.template;
    const place = placeOf(top, path) ?? "";
    return loads.get(place) === true || (work?.loaded?.includes(fromProject(this.template, place)) ?? false);
  }

  async run(run: Request, calls: Pick<Calls, "run">): Promise<RunResult> {
    const texts = withoutTwins(this.template, textsOf(this.template, run.files), run.removed ?? []);
    const key = sha256(JSON.stringify([run.prompt, ...texts]));
    const free = this.#workers.filter(({ busy }) => !busy);
    const worker = free.find(({ last }) => last === key) ?? free[0] ?? this.#addWorker();
    Object.assign(worker, { busy: true, last: key });
    return await this.#runIn(worker, run, texts, calls).finally(() => worker.busy = false);
  }

  #addWorker(): Worker {
    const { template, folders: [base, short] } = this;
    const number = this.#workers.length + 1;
    const [own, temp] = [join(base, `${number}`), join(short, `t${number}`)];
    const top = join(own, "w", basename(template.top) || "project");
    const bounds = boundsOf(template, this.options.root, [dirname(base), dirname(short)], top);
    const copy = { ...bounds, own, top, temp, cwd: join(top, template.project) };
    this.#workers.push({ slot: new Slot(template, top, temp), copy, busy: false, last: "" });
    return this.#workers.at(-1)!;
  }

  async #runIn({ slot, copy }: Worker, request: Request, texts: Texts, calls: Pick<Calls, "run">): Promise<RunResult> {
    const [{ mode }, { prompt, model, maxTurns, timeoutSeconds, settled }] = [this, request];
    const reset = (): Promise<void> => slot.reset(texts, this.options.signal);
    await reset();
    const result = await calls.run({
      ...{ ...BARE, prompt, model, maxTurns, timeoutSeconds, settled },
      stage: stageOf(this.template, texts),
      copy: { ...copy, mode },
      // The spender makes the same call again after a per-minute limit, and that too must start clean.
      beforeRetry: reset,
    });
    const { changes, commits, created, problem } = await outcomeOf(slot, texts);
    const work = { mode, actions: [], tokens: 0, endedEarly: false, ...result.answer.work, changes, commits };
    const failure = result.failure ?? (problem === null ? null : { reason: problem });
    return { ...result, answer: { ...result.answer, created, work }, failure };
  }
}

/** The one workspace of a command, opened when a case or a task first needs it. Close it in a `finally`. */
export class LazyWorkspace {
  opened: Workspace | null = null;

  /** `onNotice` is told what the user must know of the copy. */
  constructor(readonly options: Omit<WorkspaceOptions, "ruleFiles">, readonly onNotice: (text: string) => void) {}

  async open(ruleFiles: readonly string[]): Promise<Workspace> {
    if (this.opened) return this.opened;
    this.opened = await Workspace.open({ ...this.options, ruleFiles });
    if (this.opened.notice) this.onNotice(this.opened.notice);
    return this.opened;
  }
}
