import { dirname, join, relative } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { checkoutAt, landing } from "../../core/base/git/checkout.ts";
import { WORKTREES } from "../../core/base/git/worktree_marker.ts";
import { readText } from "../../core/base/store/files.ts";
import type { Task } from "../kit/gate.ts";
import { folderOf } from "../kit/settings.ts";
import { installCommand } from "./install.ts";
import { linkLocalFiles } from "./links.ts";
import { failureOf, fetchDefault, gitOutput } from "./programs.ts";
import type { Config } from "./settings.ts";

async function fastForward(top: string, remote: string): Promise<string> {
  try {
    const { branch, commit } = await fetchDefault(top, remote);
    await gitOutput(top, "merge", "--ff-only", "--quiet", commit);
    return `up to date with ${remote}/${branch}.`;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return `warning: the branch may be behind ${remote}: ${error.message}`;
  }
}

function excludeWorktrees(commonDir: string): void {
  const file = join(commonDir, "info", "exclude");
  const lines = (readText(file) ?? "").split("\n");
  if (lines.includes(`${WORKTREES}/`)) return;
  Deno.mkdirSync(dirname(file), { recursive: true });
  Deno.writeTextFileSync(file, `${lines.at(-1) ? "\n" : ""}${WORKTREES}/\n`, { append: true });
}

/** Safe to run again. Exits with 1 when one of its programs failed. */
const postEnter: Task<Config> = async ({ config, projectDir, say }) => {
  const checkout = checkoutAt(projectDir);
  if (!checkout?.mainTop || checkout.isMain) {
    throw new Refusal(`${projectDir} is not in a linked worktree. Call EnterWorktree first, and run this there.`);
  }
  const { top, mainTop, commonDir } = checkout;
  say(await fastForward(top, config.remote));
  excludeWorktrees(commonDir);
  const folder = landing(folderOf(config, "link_extra") ?? top);
  const start = relative(checkoutAt(folder)?.top ?? folder, folder);
  const extra = config.link_extra.map((glob) => start && glob.includes("/") ? `${start}/${glob}` : glob);
  for (const path of await linkLocalFiles(mainTop, top, extra)) say(`linked ${path}`);
  let code = 0;
  const run = async (argv: string[]): Promise<void> => {
    const failure = await failureOf(argv, { cwd: top });
    say(failure === null ? `ran ${argv.join(" ")}` : `warning: ${argv.join(" ")} ${failure}`);
    if (failure !== null) code = 1;
  };
  for (const argv of config.postenter_after) await run(argv);
  const install = installCommand(top);
  if (install === null) say("packages are not installed yet: run yarn install --immutable.");
  if (install) {
    await run(install);
    say("install scripts were not run. If a package needs its own, run the package manager's rebuild command.");
  }
  return code;
};

export default postEnter;
