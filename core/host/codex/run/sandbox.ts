// What a run of Codex is offered, how it is confined to a copy of a repository, and the free proof that this holds.
import { isAbsolute, join } from "@std/path";
import { Refusal } from "../../../base/errors.ts";
import { entriesOf, kindOf } from "../../../base/store/folders.ts";
import { isInside, statOf } from "../../../base/store/paths.ts";
import { excerpt } from "../../../base/text.ts";
import type { Copy, CopyFiles } from "../../client.ts";
import { inPlace, type Place } from "../../shared/run/place.ts";
import { type Ended, start } from "../../shared/run/process.ts";
import { type Login, prepareHome } from "./login.ts";

export const COPY_FILES: CopyFiles = {
  rules: /(?:^|\/)AGENTS(?:\.override)?\.md$/,
  settings: /(?:^|\/)\.codex\//,
  placeholders: [".agents", ".aws", ".codex"],
};

const PROFILE = "trimwrit";
const SECONDS = 60;
const FIND_EXECUTABLE = 'readlink "$(command -v apply_patch)"';

/** Each of these loads a harness, acts outside the sandbox, calls another machine or waits without end. */
const OFF = [
  ...["apps", "plugins", "remote_plugin", "hooks", "memories", "goals", "multi_agent", "shell_snapshot", "view_image"],
  ...["browser_use", "computer_use", "image_generation", "daemon_auto_start", "unbounded_connection_retries"],
];

/** The client cannot open a folder inside one that it hides, so all the others are listed instead. */
function foldersBeside(hidden: readonly string[], folder = "/"): string[] {
  return (entriesOf(folder) ?? []).filter(({ isDirectory }) => isDirectory).map(({ name }) => join(folder, name))
    .filter((path) => !hidden.includes(path) && !/^\/(?:dev|proc|run|sys)$/.test(path) && !/[*?[\]]/.test(path))
    .flatMap((path) => hidden.some((each) => isInside(path, each)) ? foldersBeside(hidden, path) : path);
}

function confinement({ top, temp, hidden, readable, env }: Copy): object {
  const access = (level: string, paths: string[]): string[][] => paths.map((path) => [path, level]);
  const filesystem = Object.fromEntries([
    ...access("read", [":minimal", ...foldersBeside(hidden), ...readable]),
    ...access("write", [top, temp, join(top, ".git")]),
    // The client runs git outside the sandbox.
    ...access("read", [join(top, ".git/config"), join(top, ".git/hooks")]),
    // The client's own list of system folders may hold one that is to be hidden.
    ...access("deny", hidden.filter((path) => /^\/(?:etc|usr|opt|nix)\//.test(path))),
  ]);
  return {
    default_permissions: PROFILE,
    permissions: { [PROFILE]: { filesystem, network: { enabled: false } } },
    shell_environment_policy: { inherit: "none", set: { ...env, HOME: temp, TMPDIR: temp } },
  };
}

/** With no copy there is no shell, and nothing can be written. The preflight proves these very values. */
export function settingsFor(copy?: Copy): object {
  return {
    approval_policy: "never",
    allow_login_shell: false,
    check_for_update_on_startup: false,
    web_search: "disabled",
    agents: { enabled: false },
    skills: { include_instructions: false, bundled: { enabled: false } },
    features: { ...Object.fromEntries(OFF.map((name) => [name, false])), shell_tool: copy !== undefined },
    ...copy ? confinement(copy) : { sandbox_mode: "read-only" },
  };
}

/** Runs one of the client's subcommands that call no model. Refuses when there is no client. */
export async function subcommand(
  argv: readonly string[],
  place: Place,
  env: Record<string, string>,
  signal: AbortSignal,
): Promise<Ended> {
  const ended = await start(argv, place, { env, signal, timeoutSeconds: SECONDS });
  if (ended.failure?.outage) throw new Refusal(`${ended.failure.reason}. Install Codex CLI.`);
  return ended;
}

/**
 * The client starts itself again inside the sandbox, so a run must be able to read its executable. Any wrapper may
 * stand before that, and the client's own link to its patch program leads to it.
 */
export function executablesOf(program: string, login: Login, signal: AbortSignal): Promise<string[]> {
  const argv = [program, "sandbox", "--permission-profile", ":read-only", "--", "sh", "-c", FIND_EXECUTABLE];
  return inPlace(undefined, async (place) => {
    const { stdout } = await subcommand(argv, place, prepareHome(place, login, settingsFor()), signal);
    return stdout.split("\n").filter((line) => isAbsolute(line) && kindOf(line) === "file");
  });
}

/** Refuses unless commands run in the copy and reach nothing else: with no shell, Codex could not even read a file. */
export function preflight(program: string, login: Login, copy: Copy, signal: AbortSignal): Promise<null> {
  return inPlace(copy, async (place) => {
    const [hidden, outside, secret] = [join(place.home, "hidden"), join(copy.own, "outside"), crypto.randomUUID()];
    Deno.writeTextFileSync(hidden, secret);
    const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    const script = 'touch .preflight && echo ran; cat "$1"; env | sed s/^/variable:/; touch "$2"; ' +
      '(exec 3<>"/dev/tcp/127.0.0.1/$3") && echo reached';
    const command = ["bash", "-c", script, "bash", hidden, outside, `${listener.addr.port}`];
    const env = { ...prepareHome(place, login, settingsFor(copy)), TRIMWRIT_PREFLIGHT: `key-${secret}` };
    const argv = [program, "sandbox", "--permission-profile", PROFILE, "--", ...command];
    const { stdout, stderr } = await subcommand(argv, place, env, signal).finally(() => listener.close());
    const lines = stdout.split("\n");
    const leaks = Object.entries({
      "write outside the copy": statOf(outside) !== null,
      "read a hidden file": lines.some((line) => line.startsWith(secret)),
      "read the API key": stdout.includes(`key-${secret}`),
      "reach the network": lines.includes("reached"),
    }).flatMap(([what, did]) => did ? [what] : []);
    if (leaks.length === 0 && lines.includes("ran")) return null;
    const fault = leaks.length > 0 ? `let a command ${leaks.join(", ")}` : `ran no command (${excerpt(stderr, 200)})`;
    throw new Refusal(
      `Codex's sandbox ${fault}, so no task is run in a copy of the repository. Update the client, and run trimwrit ` +
        "outside any other sandbox or container.",
    );
  });
}
