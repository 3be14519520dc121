import { type ConfigOf, GUARDED, setting } from "../kit/settings.ts";

/** For all the commands of one event together. */
export const BUDGET_SECONDS = 300;

const BUILT_INS = ["secrets", "conflict-markers", "syntax"];

/** One entry of `before`, `after`, `stop` or `start`. */
export type Command = { run: string[]; files?: string[]; timeout_seconds?: number };

function isWords(value: unknown): value is string[] {
  return Array.isArray(value) && value.length > 0 && value.every((word) => typeof word === "string");
}

function commandFault(command: Record<string, unknown>, offered: string[]): string | null {
  const { run, files = ["*"], timeout_seconds: seconds = 1 } = command;
  const keys = ["run", "timeout_seconds", ...offered.length > 0 ? ["files"] : []];
  const stray = Object.keys(command).find((key) => !keys.includes(key));
  if (stray) return `has the key "${stray}", and may have only ${keys.join(", ")}`;
  if (!isWords(run) || !run[0]) return 'needs "run", a program and its arguments such as ["npm", "test"]';
  if (!isWords(files) || files.includes("")) return 'needs "files" to be a list of globs such as ["*.ts"]';
  if (typeof seconds !== "number" || seconds <= 0 || seconds > BUDGET_SECONDS) {
    return `needs "timeout_seconds" to be above 0 and at most ${BUDGET_SECONDS}`;
  }
  for (const [at, word] of run.entries()) {
    const slot = /\{(?:files?|draft)\}/.exec(word)?.[0];
    if (slot && !offered.includes(slot)) return `cannot use ${slot}. It may use: ${offered.join(", ") || "none"}`;
    // Inside a longer word, such as a script for `sh -c`, a file name could be run as code.
    if (slot && (word !== slot || at === 0)) return `must have ${slot} as an argument of its own`;
  }
  return null;
}

function commands(help: string, ...offered: string[]): ReturnType<typeof setting<"records">> {
  return setting("records", [], help, {
    ...GUARDED,
    fault: (list) =>
      list.map((command, at) => {
        const fault = commandFault(command, offered);
        return fault && `entry ${at + 1} ${fault}`;
      }).find(Boolean) ?? null,
    limits: {
      items: {
        type: "object",
        required: ["run"],
        additionalProperties: false,
        properties: {
          run: { type: "array", minItems: 1, items: { type: "string" } },
          files: offered.length > 0 && { type: "array", minItems: 1, items: { type: "string", minLength: 1 } },
          timeout_seconds: { type: "number", exclusiveMinimum: 0, maximum: BUDGET_SECONDS },
        },
      },
    },
  });
}

export const SETTINGS = {
  built_in: setting("texts", BUILT_INS, "The built-in checks that run", {
    ...GUARDED,
    fault: (names) => names.every((name) => BUILT_INS.includes(name)) ? null : `may hold only ${BUILT_INS.join(", ")}`,
    limits: { items: { enum: BUILT_INS } },
  }),
  ignore: setting("texts", [], "Globs of files that the built-in checks leave alone", GUARDED),
  before: commands("Commands that judge a write before it lands", "{file}", "{draft}"),
  after: commands("Commands that run on a file after it is written", "{file}"),
  stop: commands("Commands that run at the end of a turn in which a matching file changed", "{files}"),
  start: commands("Commands whose output the model gets when a session starts"),
  branch: setting("flag", false, "Tells the model the git branch when a session starts"),
};

type Stage = "before" | "after" | "stop" | "start";

export type Config = Omit<ConfigOf<typeof SETTINGS>, Stage> & Record<Stage, Command[]>;
