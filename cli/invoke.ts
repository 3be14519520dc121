import { openRoot } from "../core/base/store/root.ts";
import { checkArguments, flagValues, type Parsed } from "./arguments.ts";
import { type Command, EXIT, GLOBAL_FLAGS, type Invocation } from "./command.ts";

/** Checks the typed words against the command, runs it, and returns its exit code. */
export async function invoke(
  name: string,
  command: Command,
  { args, typed }: Parsed,
  extras: Pick<Invocation, "client" | "commands">,
): Promise<number> {
  checkArguments(name, command.args ?? [], args);
  const { root, evals } = flagValues(GLOBAL_FLAGS, typed);
  const flags = flagValues(command.flags, typed);
  return await command.run({ args, flags, given: new Set(typed.keys()), root: openRoot(root, evals), ...extras }) ??
    EXIT.done;
}
