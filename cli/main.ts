import { isHookCall, runHook } from "./hook.ts";

const [command, ...words] = Deno.args;

// A hook runs before every tool call, so it loads none of the command line's code.
if (isHookCall(Deno.args) && !Deno.stdin.isTerminal()) {
  await runHook(words);
  Deno.exit(0);
}
if (command === undefined && !Deno.stdin.isTerminal() && await (await import("./old_client.ts")).answerOldClient()) {
  Deno.exit(0);
}
if (command === "--internal") Deno.exit(await (await import("./internal.ts")).runInternal(words));
Deno.exit(await (await import("./dispatch.ts")).runCli(Deno.args));
