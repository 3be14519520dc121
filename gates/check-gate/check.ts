import type { HookEvent } from "../../core/host/event.ts";
import type { Result } from "../kit/gate.ts";
import { folderOf } from "../kit/settings.ts";
import { builtInObjection } from "./built_in.ts";
import type { Context, State } from "./user_commands.ts";
import { writesOf } from "./writes.ts";

export { writesOf };

const userCommands = (): Promise<typeof import("./user_commands.ts")> => import("./user_commands.ts");

async function checkCall(event: HookEvent, context: Context): Promise<Result<State>> {
  const { config: { built_in, ignore, before, after, stop }, projectDir } = context;
  const writes = await writesOf(event, context);
  const ignoreFrom = folderOf(context.config, "ignore") ?? projectDir;
  let refuse: Result["refuse"];
  for (const write of writes.filter(({ deletes }) => !deletes)) {
    if (ignore.length > 0 && (await import("./scope.ts")).matches(ignore, write.path, ignoreFrom)) continue;
    refuse ??= await builtInObjection(write, built_in, projectDir) ?? undefined;
  }
  if (!context.live || writes.length === 0 || before.length + after.length + stop.length === 0) {
    return refuse ? { refuse } : {};
  }
  // `warn` or `allow once` can let a refused write through, and the later commands must then know of it.
  const result = await (await userCommands()).beforeWrite(event, writes, context);
  return refuse ? { ...result, refuse } : result;
}

export default async function check(event: HookEvent, context: Context): Promise<Result<State>> {
  if (event.name === "beforeTool") return checkCall(event, context);
  if (!context.live) return {};
  if (event.name === "sessionStart") return (await userCommands()).atStart(event, context);
  const { changed = {}, calls = {} } = context.state() ?? {};
  if (event.name === "stop") {
    return Object.keys(changed).length > 0 ? (await userCommands()).atStop(event, context) : {};
  }
  const paths = calls[event.callId];
  return paths ? (await userCommands()).afterWrite(event, paths, context) : {};
}
