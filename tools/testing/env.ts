// Test files run as threads of one process, so `Deno.env.set` in one would reach the others. Each isolate has its own
// `Deno.env`, though, and that is where these variables are laid over the real ones. Child processes do not inherit them.
import type { Sandbox } from "./sandbox.ts";

let own: Readonly<Record<string, string>> = {};

const { get, has, toObject } = Deno.env;
Deno.env.get = (name) => Object.hasOwn(own, name) ? own[name] : get(name);
Deno.env.has = (name) => Object.hasOwn(own, name) || has(name);
Deno.env.toObject = () => ({ ...toObject(), ...own });

/** Sets variables for the code that this test file runs itself, until the result is disposed of. */
export function setEnv(variables: Readonly<Record<string, string>>): Disposable {
  const before = own;
  own = { ...own, ...variables };
  return { [Symbol.dispose]: () => void (own = before) };
}

/** Has that code keep its state, and find the client's, where a program in the sandbox would. */
export function shareHome(box: Sandbox): Disposable {
  return setEnv({
    TRIMWRIT_HOME: box.path("~/.trimwrit"),
    CLAUDE_CONFIG_DIR: box.path("~/.claude"),
    CODEX_HOME: box.path("~/.codex"),
    GEMINI_CLI_HOME: box.home,
  });
}
