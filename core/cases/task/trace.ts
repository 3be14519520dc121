// A run, real or made up, as the texts that probes look in.
import { Refusal } from "../../base/errors.ts";
import { analyseShell } from "../../base/shell/analyse.ts";
import type { Dialect } from "../../base/shell/analysis.ts";
import { excerpt, oneLine, plainText } from "../../base/text.ts";
import type { Answer } from "../../host/client.ts";
import { host } from "../../host/registry.ts";
import type { Source } from "./language.ts";

/** One text of a run. Those of its steps are in the order in which they happened. */
export interface Entry {
  in: Source;
  text: string;
  /** The file of `added` and `removed` lines. */
  path?: string;
}

export type Trace = Entry[];

/** Stands for the run's folder, which may be gone. Nothing is there, so a line means the same on every machine. */
const NOWHERE = "/trimwrit-task";

/** Each command of a line as it was typed and, on a second line, with no wrapper or variable in front. */
function shellEntries(line: string, dialect?: Dialect): Trace {
  const { commands, writes, unreadable } = analyseShell(line, NOWHERE, dialect);
  const texts = commands.filter(({ script }) => !script).map(({ source, program, args }) =>
    [...new Set([source, [program, ...args.map(({ text }) => text)].join(" ")].map(oneLine))].join("\n")
  );
  if (unreadable !== null) texts.push(line);
  const written = writes.filter(({ kind, script }) => kind === "write" && !script)
    .map(({ path, written }) => path?.replaceAll("\\", "/").split(`${NOWHERE}/`)[1] ?? written);
  return [
    ...texts.map((text): Entry => ({ in: "commands", text })),
    ...written.map((text): Entry => ({ in: "edits", text })),
  ];
}

interface Changed {
  path: string;
  kind: "created" | "changed" | "deleted";
  added: string[];
  removed: string[];
}

function diffEntries(files: readonly Changed[]): Trace {
  return files.flatMap((file): Trace => [
    ...[...new Set(["changed", file.kind] as const)].map((source) => ({ in: source, text: file.path })),
    ...(["added", "removed"] as const).filter((side) => file[side].length > 0)
      .map((side) => ({ in: side, text: plainText(file[side].join("\n")), path: file.path })),
  ]);
}

export function traceOf(answer: Answer): Trace {
  const steps = answer.toolCalls.flatMap(({ name, input }): Trace => {
    const call = host.tools.call(name, { ...input as object });
    if (call.kind === "shell") return shellEntries(call.line, call.dialect);
    if (call.kind === "read") return [{ in: "reads", text: call.path }];
    return call.changes.map(({ path }) => ({ in: "edits", text: path }));
  });
  const files = [...answer.created].map(([path, text]): Changed => (
    { path, kind: "created", added: text.split("\n"), removed: [] }
  ));
  return [...steps, ...diffEntries(files), { in: "answer", text: plainText(answer.text) }];
}

const FILE_VERBS = { edit: "changed", create: "created", delete: "deleted", generate: "changed" } as const;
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
  const files: Changed[] = [];
  const said: string[] = [];
  for (const [verb, rest] of lines.map(sampleLine)) {
    if (verb === "$") trace.push(...shellEntries(rest));
    else if (verb === "say") said.push(rest);
    else if (verb === "read" || verb === "commit") trace.push({ in: `${verb}s`, text: rest });
    else if (verb === "+" || verb === "-") {
      if (files.length === 0) throw new Refusal(`the line "${verb} ${excerpt(rest, 60)}" must follow its file's edit`);
      files.at(-1)![verb === "+" ? "added" : "removed"].push(rest);
    } else {
      files.push({ path: rest, kind: FILE_VERBS[verb as keyof typeof FILE_VERBS], added: [], removed: [] });
      if (verb === "edit" || verb === "create") trace.push({ in: "edits", text: rest });
    }
  }
  return [...trace, ...diffEntries(files), { in: "answer", text: said.join("\n") }];
}
