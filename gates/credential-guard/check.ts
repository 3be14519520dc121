import { resolve } from "@std/path";
import { excerpt } from "../../core/base/text.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { lineOf } from "../../core/host/tool_call.ts";
import { GAP, inheritedEnv } from "../../core/base/shell/gaps.ts";
import type { GateContext, Result } from "../kit/gate.ts";
import { CredentialPlaces } from "./places.ts";
import type { Config } from "./gate.ts";
import { isOpen, knownPart, type Listed, listedFiles } from "./unresolved.ts";

/** A target that comes from a list of files: an item of `xargs` or `find`, a loop's variable, a substitution. */
const FROM_LIST = /\{\}|^\$\{?[a-z]\w*\}?$|^(?:\$\(|`)(?:find|e?grep|rg|fd|ls|git) /;

function refuse(path: string): Result {
  const reason = `This would write ${excerpt(path, 200)}, a credential path. The user writes such files: say what ` +
    "belongs in it, or put placeholders in a template such as .env.example.";
  return { refuse: { reason, class: "credential_write" } };
}

function ask(seen: string): Result {
  const reason = `${seen}, so it may write a credential file. A command with the path spelled out needs no question.`;
  return { ask: { reason, class: "unresolved_target" } };
}

export default async function check(event: HookEvent, context: GateContext<Config>): Promise<Result> {
  const { commands, writes, unreadable } = await context.analysis();
  const places = new CredentialPlaces(context.projectDir, context.config);
  const text = lineOf(event.call);
  const env = inheritedEnv(text, context.env);
  const bySource = new Map(commands.map((command) => [command.source, command]));
  places.expectLinks(commands);
  let listed: Listed | undefined;
  let question: Result | undefined;
  for (const write of writes.filter(({ kind }) => kind === "write")) {
    const { path, written, glob, source } = write;
    const by = bySource.get(source);
    if (path !== null) {
      const dir = (by?.dirs ?? [event.cwd]).find((dir) => dir && resolve(dir, written) === path);
      const hit = dir ? places.reached(dir, written) : places.reached("/", path);
      if (hit) return refuse(hit);
      continue;
    }
    const known = knownPart(write, by, env);
    const placed = known.startsWith(GAP) ? undefined : (by?.dirs[0] ?? event.cwd);
    const named = known.replaceAll(GAP, "_").replace(/\*+$/, "*");
    if (placed ? places.reached(placed, named) : places.names(named)) return refuse(written);
    const match = known === glob && places.matched(glob);
    if (match) return refuse(match);
    if (!isOpen(known)) continue;
    const list = FROM_LIST.test(written) ? listed ??= listedFiles(commands, places) : "unknown";
    if (list === "credential" && written === "{}") return refuse("a file of those that the command lists");
    if (list !== "harmless") question ??= ask(`The file that \`${excerpt(source, 160)}\` writes cannot be worked out`);
  }
  const word = unreadable && text.split(/[\s"'`;|&<>()=]+/).find((word) => /[./]/.test(word) && places.names(word));
  return question ?? (word ? ask(`The command names ${excerpt(word, 80)} and cannot be read (${unreadable})`) : {});
}
