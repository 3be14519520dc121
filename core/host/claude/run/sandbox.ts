// How the client is confined to a copy of a repository.
import { join } from "@std/path";
import { shellQuote } from "../../../base/shell/quote.ts";
import type { Copy, CopyFiles } from "../../client.ts";
import { absolutePathOf } from "../../shared/run/login.ts";
import { ISOLATION_ARGS, isolationSettings } from "./isolation.ts";
import type { Login } from "./login.ts";
import type { Call } from "./session.ts";

export const COPY_TOOLS = ["Bash", "Read", "Edit", "Write", "Glob", "Grep"];

export const COPY_FILES: CopyFiles = {
  rules: /(^|\/)((CLAUDE(\.local)?|AGENTS)\.md$|\.claude\/rules\/)/i,
  settings: /(^|\/)(\.claude\/settings(\.local)?\.json|\.mcp\.json)$/i,
  placeholders: [
    ...[".bash_profile", ".bashrc", ".claude", ".gitconfig", ".gitmodules", ".idea", ".mcp.json", ".profile"],
    ...[".ripgreprc", ".vscode", ".zprofile", ".zshrc"],
  ],
};

/** The variables that a command gets. The client has others too, for its login. */
const HARMLESS =
  /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|LANG|LC_\w+|PWD|TMPDIR|(JAVA|CARGO|RUSTUP|VOLTA)_HOME|GO(ROOT|PATH)|(PYENV|RBENV)_ROOT)$/;

function sandboxSettings({ top, temp, hidden, readable }: Copy, login: Login): object {
  const denied = Object.keys(login.env).filter((name) => /^[a-z_]\w*$/i.test(name) && !HARMLESS.test(name)).sort();
  return {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    autoAllowBashIfSandboxed: true,
    network: { allowedDomains: [] },
    filesystem: {
      denyRead: hidden,
      allowRead: [top, temp, ...readable],
      allowWrite: [top],
      // The client runs git outside the sandbox, and guards these by itself only in the folder where it starts.
      denyWrite: [".git/config", ".git/hooks"].map((name) => join(top, name)),
    },
    credentials: { envVars: denied.map((name) => ({ name, mode: "deny" })) },
  };
}

/** All of a call that confines it. The preflight proves these very values. */
export function confinement(copy: Copy, login: Login, maxTurns: number): Pick<Call, "args" | "settings" | "env"> {
  const shell = copy.mode === "sandboxed";
  // A relative rule would follow the model's `cd`.
  const inside = `/${copy.top.replaceAll("\\", "/").replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`)}/**`;
  const allow = [`Read(${inside})`, `Edit(${inside})`];
  // Commands get the copy's own programs on their PATH by this file. The client, which is not confined, must not.
  const variables = join(copy.own, "variables.sh");
  const exports = Object.entries(copy.env).map(([name, text]) => `export ${name}=${shellQuote(text)}\n`);
  Deno.writeTextFileSync(variables, exports.join(""));
  return {
    args: [
      ...ISOLATION_ARGS,
      ...["--max-turns", `${maxTurns}`, "--no-session-persistence", "--disable-slash-commands"],
      ...["--permission-mode", "dontAsk", "--tools", COPY_TOOLS.join(",")],
    ],
    settings: {
      ...isolationSettings(copy.top),
      // A hook would run outside the sandbox.
      disableAllHooks: true,
      permissions: shell ? { allow: [...allow, "Bash"] } : { allow, ask: ["Bash"] },
      ...shell && { sandbox: sandboxSettings(copy, login) },
    },
    env: {
      ...absolutePathOf(login.env),
      CLAUDE_ENV_FILE: variables,
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
      CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: "1",
    },
  };
}
