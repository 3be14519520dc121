import { excerpt } from "../../base/text.ts";
import { runProcess } from "../../base/process/spawn.ts";
import { isMissing } from "../../base/store/paths.ts";
import { untrusted } from "../../base/trust.ts";
import { type Diagnosis, failure, ok, warning } from "./check.ts";
import { loginTrustables } from "../../host/claude/run/login.ts";
import { loginSource } from "../../host/claude/run/payer.ts";
import { OLDEST_CLIENT } from "../../host/claude/install/handlers.ts";
import { host } from "../../host/registry.ts";
import type { Scope } from "../../host/settings.ts";
import type { Host, HostName } from "../../host/host.ts";

/** The versions that the tests run against. */
const TESTED: Record<HostName, string> = { claude: "2.1.358", codex: "0.169.0", gemini: "0.61.0" };
const TIMEOUT_MS = 15_000;
const UPDATE = "Run claude update.";
const VERSION = /\d+\.\d+\.\d+/;

function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}

function tooOld(version: string): string {
  return `Claude Code ${version} starts only the gates of the project scope: the others need ${OLDEST_CLIENT}`;
}

/** A warning when the Claude Code on the PATH cannot start this scope's handlers, else null. */
export async function whyClientTooOld(scope: Scope): Promise<string | null> {
  if (host.name !== "claude" || scope === "project") return null;
  const result = await runProcess(["claude", "--version"], { timeoutMs: TIMEOUT_MS }).catch(() => null);
  const version = VERSION.exec(result?.stdout ?? "")?.[0];
  return version && isOlder(version, OLDEST_CLIENT) ? `${tooOld(version)}. ${UPDATE}` : null;
}

async function checkClient({ name, title }: Host, claude: string): Promise<Diagnosis> {
  const isClaude = name === "claude";
  const [program, tested, update] = [isClaude ? claude : name, TESTED[name], isClaude ? UPDATE : "Update it."];
  const result = await runProcess([program, "--version"], { timeoutMs: TIMEOUT_MS }).catch((error) => {
    if (!isMissing(error)) throw error;
  });
  if (!result) {
    const otherWay = isClaude ? ", or pass --claude" : "";
    return failure(`${program} was not found`, `Install ${title} and put it on the PATH${otherWay}.`);
  }
  const version = VERSION.exec(result.stdout)?.[0];
  if (result.code !== 0 || version === undefined) {
    const said = excerpt(result.stderr || result.stdout, 200) || `it ended by ${result.ending}, code ${result.code}`;
    return failure(`${program} --version gave no version: ${said}`, `Install ${title} again.`);
  }
  if (isClaude && isOlder(version, OLDEST_CLIENT)) return failure(tooOld(version), update);
  if (!isOlder(version, tested)) return ok(`${title} ${version}`);
  return warning(`${title} ${version} is older than ${tested}, which trimwrit is tested with`, update);
}

/** Whether each client starts, and its version. While one does, another may be only a teammate's, and fails nothing. */
export async function checkClients(hosts: readonly Host[], claude: string): Promise<Diagnosis[]> {
  const findings = await Promise.all(hosts.map((host) => checkClient(host, claude)));
  if (findings.every(({ status }) => status === "fail")) return findings;
  return findings.map((one) => one.status === "fail" ? { ...one, status: "warn" } : one);
}

/** Whether a paid call from this project would have a login. It makes no model call. */
export async function checkLogin(program: string, rootDir: string): Promise<Diagnosis[]> {
  const [waiting] = untrusted(rootDir, loginTrustables(rootDir));
  if (waiting) return [warning(`${waiting.name} ${waiting.why}`, "To measure, read it and run trimwrit trust.")];
  const source = await loginSource(program, rootDir);
  if (source === "named") return [ok("set by a variable or a setting")];
  if (source === "stored") return [ok("stored by Claude Code")];
  const fix = "Log in with claude. With a token in CLAUDE_CODE_OAUTH_TOKEN, run trimwrit in your own terminal.";
  return source === null ? [] : [warning("there is none, so nothing can be measured", fix)];
}
