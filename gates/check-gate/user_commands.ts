// The user's commands before a write, after it, at Stop and when a session starts.
import { basename } from "@std/path";
import { checkoutAt } from "../../core/base/git/checkout.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { displayPath, lookAt } from "../../core/base/store/paths.ts";
import { CHAIN_CAP, type GateContext, type Objection, type Result } from "../kit/gate.ts";
import { folderOf } from "../kit/settings.ts";
import { Runner } from "./runner.ts";
import { folderFor, matches } from "./scope.ts";
import type { Command, Config } from "./settings.ts";
import type { Write } from "./writes.ts";

export interface State {
  /** The files that each call under way will change. Once it has run, its `cd` has moved what its paths mean. */
  calls?: Record<string, string[]>;
  /** Files that the Stop commands have yet to pass, each with the call that changed it last. */
  changed?: Record<string, string>;
  /** Failures in a row, by stage and file. */
  failures?: Record<string, number>;
}

export type Context = GateContext<Config, State>;

/** A call that is refused has no later event, so only the newest are kept. */
const MOST_CALLS = 32;

function withCall(state: State | undefined, id: string, paths: string[]): State {
  const newest = Object.entries(state?.calls ?? {}).slice(-MOST_CALLS);
  return { ...state, calls: Object.fromEntries([...newest, [id, paths]]) };
}

/** Sets the counts that are given. Zero forgets one. */
function withFailures(state: State | undefined, counts: Record<string, number>): State {
  const failures = Object.entries({ ...state?.failures, ...counts }).filter(([, amount]) => amount > 0);
  return { ...state, failures: Object.fromEntries(failures) };
}

/** Where the globs of a stage's commands start, and where they run. */
function homeOf({ config, projectDir }: Context, stage: keyof Config): string {
  return folderOf(config, stage) ?? projectDir;
}

function commandsAt(context: Context, stage: "before" | "after" | "stop", path: string): Command[] {
  return context.config[stage].filter(({ files = ["*"] }) => matches(files, path, homeOf(context, stage)));
}

const MOST_SHOWN = 3;

function objection(failures: string[], kind: string, advice: string): Objection {
  const more = failures.length > MOST_SHOWN ? [`${failures.length - MOST_SHOWN} more failed.`] : [];
  return { reason: [...failures.slice(0, MOST_SHOWN), ...more, advice].join("\n\n"), class: kind };
}

export async function beforeWrite(event: HookEvent, writes: Write[], context: Context): Promise<Result<State>> {
  const { projectDir } = context;
  const runner = new Runner();
  const [failures, unseen]: [string[], string[]] = [[], []];
  const counts: Record<string, number> = {};
  for (const { path, deletes, after } of writes) {
    const commands = deletes ? [] : commandsAt(context, "before", path);
    if (commands.length === 0) continue;
    const text = await after();
    if (text === null) {
      if (event.call.kind === "shell") unseen.push(displayPath(projectDir, path));
      else runner.tell(`the result of this edit cannot be told, so no before command ran on ${basename(path)}.`);
      continue;
    }
    const failure = await runner.draftFailure(commands, path, text, folderFor(path, homeOf(context, "before")));
    counts[`before ${path}`] = failure ? (context.state()?.failures?.[`before ${path}`] ?? 0) + 1 : 0;
    if (failure) failures.push(`${displayPath(projectDir, path)}: ${failure}`);
  }
  const watched = writes.map(({ path }) => path)
    .filter((path) => commandsAt(context, "after", path).length + commandsAt(context, "stop", path).length > 0);
  if (watched.length + unseen.length + Object.keys(counts).length === 0) return { notice: runner.notice };
  const result: Result<State> = {
    notice: runner.notice,
    update: (state) => withFailures(withCall(state, event.callId, watched), counts),
  };
  if (failures.length > 0) {
    // Letting it through at the cap would make the check a matter of trying often enough.
    const answer = Object.values(counts).some((amount) => amount > CHAIN_CAP) ? "ask" : "refuse";
    result[answer] = objection(failures, "before_command", "Nothing is written yet. Fix that in the new text.");
  } else if (unseen.length > 0) {
    const reason = `The command does not show what ${unseen[0]} would hold, so it cannot be checked first. ` +
      "Use Write or Edit.";
    result.ask = { reason, class: "unseen_write" };
  }
  return result;
}

export async function afterWrite(event: HookEvent, paths: string[], context: Context): Promise<Result<State>> {
  const { projectDir } = context;
  const runner = new Runner();
  const failures: string[] = [];
  const counts: Record<string, number> = {};
  for (const path of event.name === "afterTool" ? paths.filter((path) => lookAt(path)?.isFile) : []) {
    const input = { cwd: folderFor(path, homeOf(context, "after")), slots: { "{file}": [path] } };
    const failure = await runner.firstFailure(commandsAt(context, "after", path), input);
    const inRow = counts[`after ${path}`] = failure ? (context.state()?.failures?.[`after ${path}`] ?? 0) + 1 : 0;
    const name = displayPath(projectDir, path);
    if (inRow > CHAIN_CAP) runner.tell(`${name} still fails after ${CHAIN_CAP} reports: ${failure.split("\n", 1)[0]}`);
    else if (failure) failures.push(`${name}: ${failure}`);
  }
  const tested = paths.filter((path) => commandsAt(context, "stop", path).length > 0);
  return {
    notice: runner.notice,
    ...failures.length > 0 && { refuse: objection(failures, "after_command", "The write has landed. Fix that now.") },
    update(state): State {
      const { [event.callId]: _, ...calls } = state?.calls ?? {};
      const changed = { ...state?.changed, ...Object.fromEntries(tested.map((path) => [path, event.callId])) };
      return withFailures({ ...state, calls, changed }, counts);
    },
  };
}

export async function atStop(event: HookEvent, context: Context): Promise<Result<State>> {
  const [{ config }, home] = [context, homeOf(context, "stop")];
  const { changed = {}, failures: earlier = {} } = context.state() ?? {};
  const runner = new Runner();
  const failures: string[] = [];
  for (const command of config.stop) {
    const paths = Object.keys(changed).filter((path) => matches(command.files ?? ["*"], path, home));
    for (const [cwd, group] of Map.groupBy(paths, (path) => folderFor(path, home))) {
      const files = group.filter((path) => lookAt(path)?.isFile);
      if (files.length === 0 && command.run.includes("{files}")) continue;
      const { failure } = await runner.run(command, { cwd, slots: { "{files}": files } });
      if (failure) failures.push(failure);
    }
  }
  const inRow = failures.length === 0 ? 0 : (event.isRetry ? earlier.stop ?? 0 : 0) + 1;
  const advice = "Fix that before you finish. If it is not yours to fix, tell the user what fails.";
  return {
    notice: runner.notice,
    ...inRow > 0 && { refuse: objection(failures, "stop_command", advice) },
    update(state): State {
      if (inRow > 0 && inRow <= CHAIN_CAP) return withFailures(state, { stop: inRow });
      // It passed, or the cap ends the turn. Only what changed while the commands ran is still to be checked.
      const newer = Object.entries(state?.changed ?? {}).filter(([path, call]) => changed[path] !== call);
      return withFailures({ ...state, changed: Object.fromEntries(newer) }, { stop: 0 });
    },
  };
}

export async function atStart(event: HookEvent, context: Context): Promise<Result<State>> {
  const { config } = context;
  const runner = new Runner();
  const checkout = config.branch ? checkoutAt(event.cwd) : null;
  const texts = checkout ? [`Git branch: ${checkout.branch ?? "none (HEAD is detached)"}`] : [];
  for (const command of config.start) {
    const { output, failure } = await runner.run(command, { cwd: homeOf(context, "start") });
    if (failure) runner.tell(failure);
    else texts.push(output);
  }
  if (texts.length === 0 && !runner.notice) return {};
  return { notice: runner.notice, context: texts.map((text) => ({ text, priority: 10 })) };
}
