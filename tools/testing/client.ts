import { join } from "@std/path";
import { DUMMY_KEY, type Mock } from "./mock_server.ts";
import { REPOSITORY, type Sandbox } from "./sandbox.ts";
import { succeeds } from "../../core/base/process/quick.ts";

const PLATFORM = `${Deno.build.os}-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}`;

/** The real clients, which `deno task test` installs. */
export const CLAUDE: string = join(
  REPOSITORY,
  `.cache/client/node_modules/@anthropic-ai/claude-code-${PLATFORM}/claude`,
);
export const CODEX: string = join(
  REPOSITORY,
  `.cache/codex/node_modules/@openai/codex-${PLATFORM}/vendor`,
  Deno.build.target.replace(/-gnu$/, "-musl"),
  "bin/codex",
);
export const GEMINI: string = join(REPOSITORY, ".cache/gemini/node_modules/@google/gemini-cli/bundle/gemini.js");

/** Puts Claude Code on the sandbox's PATH as `claude`, talking to the mock and to nothing else. */
export function useMock(sandbox: Sandbox, mock: Mock): void {
  const bin = Deno.makeTempDirSync({ dir: sandbox.base, prefix: "bin-" });
  Deno.symlinkSync(CLAUDE, join(bin, "claude"));
  Object.assign(sandbox.env, {
    PATH: `${bin}:${sandbox.env.PATH}`,
    ANTHROPIC_BASE_URL: mock.url,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_AUTOUPDATER: "1",
  });
}

/** Whether the client could not confine a run on this machine. */
export const lacksSandbox = (): boolean =>
  Deno.build.os === "linux" &&
  !succeeds(["sh", "-c", "command -v socat && bwrap --unshare-all --ro-bind / / true"]);
