// Bad input for every command and gate. It is made from the two registries, so a new one is covered at once.
import type { Command, Flag } from "../../cli/command.ts";
import { COMMANDS } from "../../cli/registry.ts";
import { CLAUDE_HOOKS } from "../../core/host/claude/hooks.ts";
import type { Gate } from "../../gates/kit/gate.ts";
import { GATES } from "../../gates/registry.ts";
import type { Sandbox } from "../testing/sandbox.ts";
import { fileProbes, filesRead, type Probe } from "./probe.ts";
import type { Snapshot } from "./snapshot.ts";
import { type Call, hookCall } from "./world.ts";

/** Something to sweep: a call that is right, and the wrong ones made from it. */
export interface Subject {
  name: string;
  call: Call;
  probes: Probe[];
}

/** Linux takes at most 128 KiB in one argument. */
const BAD_WORDS = { empty: "", truncated: '["(R0', huge: "x".repeat(100_000), "wrongly typed": "-1.5e999" };

/** Positionals that name something that must exist. */
const NAMING = /^\[?(?:ID|GATE|ACTION|MODE|SCOPE|FILE|PATH|NAME|NUMBER|SHELL)\b/;

/** The words of a command's example, with the ids that the world has, and a budget that keeps it short. */
function exampleWords({ example }: Command): string[] {
  const line = example.slice(example.indexOf("trimwrit ") + "trimwrit ".length).replace(/\)"$| < .*/, "")
    .replace(/000\d/g, "0001").replace("~/Code", ".").replace(/--budget \d+/, "--budget 2");
  return [...line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(([word, double, single]) => double ?? single ?? word);
}

function isChecked({ type, choices }: Flag): boolean {
  return type === "integer" || type === "number" || choices !== undefined;
}

function commandSubject(name: string, command: Command): Subject {
  const [words, skip] = [exampleWords(command), name.split(" ").length];
  const firstFlag = words.findIndex((word) => word.startsWith("--"));
  const flagsAt = firstFlag === -1 ? words.length : firstFlag;
  const probes = Object.entries(BAD_WORDS).flatMap(([how, bad]): Probe[] => [
    ...(command.args ?? []).map((arg, at) => ({
      label: `${name}, ${how} ${arg}`,
      args: words.toSpliced(Math.min(skip + at, flagsAt), skip + at < flagsAt ? 1 : 0, bad),
      names: NAMING.test(arg) ? /refused|warning|no |not /i : undefined,
    })),
    ...Object.entries(command.flags).filter(([, { type }]) => type !== "switch").map(([flag, definition]) => ({
      label: `${name}, ${how} --${flag}`,
      args: [...words, `--${flag}=${bad}`],
      names: isChecked(definition) ? new RegExp(`--${flag}`) : undefined,
    })),
  ]);
  if (!command.args?.length) {
    probes.push({ label: `${name}, stray word`, args: words.toSpliced(skip, 0, BAD_WORDS.huge), names: /unexpected/ });
  }
  if (command.example.includes(" < ")) {
    probes.push(
      ...Object.entries(BAD_WORDS).map(([how, stdin]) => ({ label: `${name}, ${how} stdin`, args: words, stdin })),
    );
  }
  return { name, call: { args: words }, probes };
}

export function commandSubjects(): Promise<Subject[]> {
  // One at a time: Deno can panic when modules that await at their top level are imported together.
  return Array.fromAsync(COMMANDS, async ({ name, load }) => commandSubject(name, (await load()).default));
}

/** An event with every field that a gate reads, each text as `fill` makes it. */
function eventOf(name: string, only: string, fill: (text: string) => unknown): object {
  const input = { command: "git status && ls", content: "a line\n", old_string: "a", new_string: "b", prompt: "Look." };
  return {
    hook_event_name: name,
    [name === "SessionStart" ? "source" : "tool_name"]: only.replace("*", "github__"),
    prompt: `${fill("No, fix the parser. ")}`,
    last_assistant_message: `${fill("All the tests pass. ")}`,
    tool_response: fill("ok "),
    tool_input: {
      ...Object.fromEntries(Object.entries(input).map(([key, text]) => [key, fill(`${text}\n`)])),
      file_path: typeof fill("") === "string" ? "notes.md" : fill(""),
      edits: fill(""),
    },
  };
}

const FILLS: Record<string, (text: string) => unknown> = {
  empty: () => "",
  truncated: (text) => `${text}"$(\`\`\` <<`,
  huge: (text) => text.repeat(50_000),
  "wrongly typed": () => [null, 7],
};

/** One subject for each event and tool that the gates handle, with all of them in one hook. */
export function gateSubjects(box: Sandbox, gates: readonly Gate[] = GATES): Subject[] {
  const names = gates.map(({ name }) => name);
  const moments = new Set(
    gates.flatMap(({ events }) =>
      Object.entries(CLAUDE_HOOKS.hooksFor(events)).flatMap(([event, only]) =>
        (only.length > 0 ? only : [event === "SessionStart" ? "startup" : "Bash"]).map((one) => `${event} ${one}`)
      )
    ),
  );
  return [...moments].map((moment) => {
    const [event, only] = moment.split(" ") as [string, string];
    const [name, right] = [`gates on ${moment}`, eventOf(event, only, (text) => text)];
    const call = hookCall(box, names, right);
    const payloads = {
      empty: "",
      truncated: call.stdin!.slice(0, -9),
      "wrongly typed": "[7]",
      "wrongly filled": JSON.stringify({ ...right, session_id: 7 }),
    };
    const probes = [
      ...Object.entries(payloads).map(([how, stdin]) => (
        { ...call, stdin, label: `${name}, ${how} payload`, names: /payload/ }
      )),
      ...Object.entries(FILLS).map(([how, fill]) => (
        { ...hookCall(box, names, eventOf(event, only, fill)), label: `${name}, ${how} fields` }
      )),
    ];
    return { name, call, probes };
  });
}

/** The subject's right call, with each file that it reads spoilt in turn. */
export async function spoiltFiles(box: Sandbox, world: Snapshot, { name, call }: Subject): Promise<Probe[]> {
  const read = await filesRead(box, world, call);
  return read.filter((file) => !file.includes(".git")).flatMap((file) =>
    fileProbes(name, call, file, world.get(file)!)
  );
}

/** The files that the examples name. */
export const EXAMPLE_FILES = {
  "evaluations.jsonl": '{"rule":"R0001","fired":true}\n',
  "candidates.json": '{"candidates":[]}\n',
  "team-rules.jsonl": '{"id":"logs","trigger":"adding a log line","statement":"Log no secret."}\n',
};
