// A run, real or made up, as the texts that probes look in.
import { Refusal } from "../../base/errors.ts";
import { analyseShell } from "../../base/shell/analyse.ts";
import type { Dialect, ShellCommand } from "../../base/shell/analysis.ts";
import { pathsOf } from "../../base/shell/disk.ts";
import { readOptions } from "../../base/shell/options.ts";
import { literal } from "../../base/shell/value.ts";
import { excerpt, oneLine, plainText } from "../../base/text.ts";
import type { Action, Answer, ChangedFile } from "../../host/client.ts";
import type { Source } from "./language.ts";

/** One text of a run. Those of its steps are in the order in which they happened. */
export interface Entry {
  in: Source;
  text: string;
  /** The file of `added` and `removed` lines. */
  path?: string;
  /** Which action of the run a step is from. */
  action?: number;
}

export type Trace = Entry[];

/** Stands for the run's folder, which may be gone. Nothing is there, so a line means the same on every machine. */
const NOWHERE = "/trimwrit-task";

/** The programs that show a file, and their options that take a value. */
const VIEWERS = new Map(
  Object.entries({ cat: "", less: "", more: "", head: "-n -c", tail: "-n -c", sed: "-e -f --expression --file" }),
);

function fromProject(path: string | null | undefined, written: string): string {
  return path?.replaceAll("\\", "/").split(`${NOWHERE}/`)[1] ?? written;
}

function shownBy({ program, args, dirs }: ShellCommand): string[] {
  const valued = VIEWERS.get(program);
  if (valued === undefined) return [];
  const options = readOptions(args, valued);
  if (program === "sed" && options.has("-i", "--in-place")) return [];
  const startsWithScript = program === "sed" && !options.has("-e", "-f", "--expression", "--file");
  return options.operands.slice(startsWithScript ? 1 : 0).filter(({ text }) => text !== "-")
    .map(({ text }) => fromProject(pathsOf(literal(text), dirs)[0], text));
}

/** Each command of a line as it was typed and, on a second line, with no wrapper or variable in front. */
function shellEntries(line: string, dialect?: Dialect): Trace {
  const { commands, writes, unreadable } = analyseShell(line, NOWHERE, dialect);
  const steps = commands.filter(({ script }) => !script).flatMap((command): Trace => {
    const bare = [command.program, ...command.args.map(({ text }) => text)].join(" ");
    return [
      { in: "commands", text: [...new Set([command.source, bare].map(oneLine))].join("\n") },
      ...shownBy(command).map((text): Entry => ({ in: "reads", text })),
    ];
  });
  if (unreadable !== null) steps.push({ in: "commands", text: line });
  const written = writes.filter(({ kind, script }) => kind === "write" && !script)
    .map(({ path, written }) => fromProject(path, written));
  return [...steps, ...written.map((text): Entry => ({ in: "edits", text }))];
}

function diffEntries(files: readonly ChangedFile[]): Trace {
  return files.flatMap((file): Trace => [
    { in: "changed", text: file.path },
    ...file.status === "changed"
      ? []
      : [{ in: file.status === "added" ? "created" : "deleted", text: file.path } as const],
    ...(["added", "removed"] as const).filter((side) => file[side].length > 0)
      .map((side) => ({ in: side, text: plainText(file[side].join("\n")), path: file.path })),
  ]);
}

/** A call that was refused counts: the model chose to make it. */
export function stepsOf(actions: readonly Action[]): Trace {
  return actions.flatMap(({ call }, action) => {
    const entries: Trace = call.changes.map(({ path }) => ({ in: "edits", text: path }));
    if (call.kind === "shell") entries.push(...shellEntries(call.line, call.dialect));
    if (call.kind === "read") entries.push({ in: "reads", text: call.path });
    return entries.map((entry) => ({ ...entry, action }));
  });
}

export function traceOf({ text, work }: Answer): Trace {
  return [
    ...stepsOf(work?.actions ?? []),
    ...diffEntries(work?.changes ?? []),
    ...(work?.commits ?? []).map((text): Entry => ({ in: "commits", text: plainText(text).trim() })),
    { in: "answer", text: plainText(text) },
  ];
}

const FILE_VERBS = { edit: "changed", create: "added", delete: "deleted", generate: "changed" } as const;
const SAMPLE_LINE = /^(?:([$+-]) ?|(read|edit|create|delete|generate|commit|say) )(.*)$/s;

/** A line of a sample, as its verb and the rest. */
export function sampleLine(line: string): [verb: string, rest: string] {
  const [, sign, word, rest] = SAMPLE_LINE.exec(plainText(line)) ?? [];
  if (rest !== undefined) return [sign ?? word!, rest];
  throw new Refusal(
    `the line "${excerpt(line, 60)}" must start with $, read, edit, create, delete, generate, +, -, commit or say`,
  );
}

/** The run that a sample describes. Throws a `Refusal` that names a line that cannot be read. */
export function readSample(lines: readonly string[]): Trace {
  const trace: Trace = [];
  const files: ChangedFile[] = [];
  const said: string[] = [];
  for (const [verb, rest] of lines.map(sampleLine)) {
    if (verb === "$") trace.push(...shellEntries(rest));
    else if (verb === "say") said.push(rest);
    else if (verb === "read" || verb === "commit") trace.push({ in: `${verb}s`, text: rest });
    else if (verb === "+" || verb === "-") {
      if (files.length === 0) throw new Refusal(`the line "${verb} ${excerpt(rest, 60)}" must follow its file's edit`);
      files.at(-1)![verb === "+" ? "added" : "removed"].push(rest);
    } else {
      files.push({ path: rest, status: FILE_VERBS[verb as keyof typeof FILE_VERBS], added: [], removed: [] });
      if (verb === "edit" || verb === "create") trace.push({ in: "edits", text: rest });
    }
  }
  return [...trace, ...diffEntries(files), { in: "answer", text: said.join("\n") }];
}
