import { excerpt } from "../../base/text.ts";
import { runProcess } from "../../base/process/spawn.ts";
import { isMissing } from "../../base/store/paths.ts";
import { untrusted } from "../../base/trust.ts";
import { failure, type Finding, ok, warning } from "./check.ts";
import { loginSource, loginTrustables } from "../../host/runner.ts";

/** The version that the tests run against. */
const TESTED = "2.1.358";
const TIMEOUT_MS = 15_000;

/** Whether Claude Code starts, and its version. It makes no model call. */
export async function checkClient(program: string): Promise<Finding[]> {
  const result = await runProcess([program, "--version"], { timeoutMs: TIMEOUT_MS }).catch((error) => {
    if (isMissing(error)) return null;
    throw error;
  });
  if (result === null) {
    return [failure(`${program} was not found`, "Install Claude Code and put it on the PATH, or pass --claude.")];
  }
  const version = /\d+\.\d+\.\d+/.exec(result.stdout)?.[0];
  if (result.code !== 0 || version === undefined) {
    const said = excerpt(result.stderr || result.stdout, 200) || `it ended by ${result.ending}, code ${result.code}`;
    return [failure(`${program} --version gave no version: ${said}`, "Install Claude Code again.")];
  }
  return version.localeCompare(TESTED, "en", { numeric: true }) < 0
    ? [warning(`Claude Code ${version} is older than ${TESTED}, which trimwrit is tested with`, "Run claude update.")]
    : [ok(`Claude Code ${version}`)];
}

/** Whether a paid call from this project would have a login. It makes no model call. */
export async function checkLogin(program: string, rootDir: string): Promise<Finding[]> {
  const [waiting] = untrusted(rootDir, loginTrustables(rootDir));
  if (waiting) return [warning(`${waiting.name} ${waiting.why}`, "To measure, read it and run trimwrit trust.")];
  const source = await loginSource(program, rootDir);
  if (source === "named") return [ok("set by a variable or a setting")];
  if (source === null) return [];
  const fix = "Log in with claude. With a token in CLAUDE_CODE_OAUTH_TOKEN, run trimwrit in your own terminal.";
  return [
    source === "stored" ? ok("stored by Claude Code") : warning("there is none, so nothing can be measured", fix),
  ];
}
