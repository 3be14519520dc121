import { basename, dirname, globToRegExp, join, relative } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { checkoutAt, resolvedPath } from "../../core/base/git/checkout.ts";
import { WORKTREES } from "../../core/base/git/worktree_marker.ts";
import { readText } from "../../core/base/store/files.ts";
import type { GateTask } from "../kit/gate.ts";
import { folderOf } from "../kit/settings.ts";
import { isInside, realPath, statOf } from "../../core/base/store/paths.ts";
import { failureOf, fetchDefault, gitOrRefuse } from "./programs.ts";
import type { Config } from "./gate.ts";
import { withSlashes } from "../../core/base/platform.ts";

const GENERATED = ["node_modules", "dist", "build", "target", "vendor"];
const NEVER = [".env.example", ".DS_Store"];

function isLocalSetup(path: string, extra: readonly RegExp[]): boolean {
  const [name, folders] = [basename(path), path.split("/").slice(0, -1)];
  if (path === ".vercel/project.json") return true;
  // Git lists a nested repository as a folder.
  if (path.endsWith("/") || NEVER.includes(name) || folders.some((folder) => folder.startsWith("."))) return false;
  return name.startsWith(".") || (/\.json$/i.test(name) && /token|credential|secret/i.test(name)) ||
    extra.some((glob) => glob.test(path) || glob.test(name));
}

/** Links the main checkout's ignored setup files into a worktree, never over anything. Returns those that it linked. */
async function linkLocalFiles(mainTop: string, top: string, extraGlobs: readonly string[]): Promise<string[]> {
  const skipped = GENERATED.map((folder) => `:(exclude,glob)**/${folder}/**`);
  const listing = await gitOrRefuse(mainTop, "ls-files", "-z", "-o", "-i", "--exclude-standard", "--", ...skipped);
  const extra = extraGlobs.map((glob) => globToRegExp(glob));
  const linked: string[] = [];
  for (const path of listing.split("\0").filter((path) => path !== "" && isLocalSetup(path, extra))) {
    const link = join(top, path);
    if (!isInside(top, realPath(dirname(link)))) continue;
    try {
      Deno.mkdirSync(dirname(link), { recursive: true });
      Deno.symlinkSync(join(mainTop, path), link);
      linked.push(path);
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    }
  }
  return linked;
}

// Packages are installed with every way of running the repository's own code turned off: nobody has trusted that code.

const FROZEN = ["install", "--frozen-lockfile", "--ignore-scripts"];

/** By the file that tells which is in use. Yarn 2 and later always load the repository's plugins, so get no command. */
const INSTALLERS: [file: string, argv: string[] | null][] = [
  ["pnpm-lock.yaml", ["pnpm", ...FROZEN, "--ignore-pnpmfile"]],
  ["bun.lock", ["bun", ...FROZEN]],
  ["bun.lockb", ["bun", ...FROZEN]],
  [".yarnrc.yml", null],
  ["yarn.lock", ["yarn", ...FROZEN]],
  ["package-lock.json", ["npm", "ci", "--ignore-scripts", "--git=git"]],
];

async function fastForward(top: string, remote: string): Promise<string> {
  try {
    const { branch, commit } = await fetchDefault(top, remote);
    await gitOrRefuse(top, "merge", "--ff-only", "--quiet", commit);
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
const postEnter: GateTask<Config> = async ({ config, projectDir, say }) => {
  const checkout = checkoutAt(projectDir);
  if (!checkout?.mainTop || checkout.isMain) {
    throw new Refusal(`${projectDir} is not in a linked worktree. Call EnterWorktree first, and run this there.`);
  }
  const { top, mainTop, commonDir } = checkout;
  say(await fastForward(top, config.remote));
  excludeWorktrees(commonDir);
  const folder = resolvedPath(folderOf(config, "link_extra") ?? top);
  const start = withSlashes(relative(checkoutAt(folder)?.top ?? folder, folder));
  const extra = config.link_extra.map((glob) => start && glob.includes("/") ? `${start}/${glob}` : glob);
  for (const path of await linkLocalFiles(mainTop, top, extra)) say(`linked ${path}`);
  let code = 0;
  const run = async (argv: string[], env?: Record<string, string>): Promise<void> => {
    const failure = await failureOf(argv, { cwd: top, env });
    say(failure === null ? `ran ${argv.join(" ")}` : `warning: ${argv.join(" ")} ${failure}`);
    if (failure !== null) code = 1;
  };
  for (const argv of config.postenter_after) await run(argv);
  const install = INSTALLERS.find(([file]) => statOf(join(top, file)))?.[1];
  if (install === null) say("packages are not installed yet: run yarn install --immutable.");
  if (install) {
    // Yarn would otherwise start the program that the repository's settings name.
    await run(install, { ...Deno.env.toObject(), YARN_IGNORE_PATH: "1" });
    say("install scripts were not run. If a package needs its own, run the package manager's rebuild command.");
  }
  return code;
};

export default postEnter;
