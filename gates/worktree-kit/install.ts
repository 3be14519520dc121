// Packages are installed with every way of running the repository's own code turned off: nobody has trusted that code.
import { join } from "@std/path";
import { statOf } from "../../core/base/store/paths.ts";

const FROZEN = ["install", "--frozen-lockfile", "--ignore-scripts"];

/** By the file that tells which is in use. Yarn 2 and later always load the repository's plugins, so get no command. */
const INSTALLERS: [file: string, argv: string[] | null][] = [
  ["pnpm-lock.yaml", ["pnpm", ...FROZEN, "--ignore-pnpmfile"]],
  ["bun.lock", ["bun", ...FROZEN]],
  ["bun.lockb", ["bun", ...FROZEN]],
  [".yarnrc.yml", null],
  ["yarn.lock", ["env", "YARN_IGNORE_PATH=1", "yarn", ...FROZEN]],
  ["package-lock.json", ["npm", "ci", "--ignore-scripts", "--git=git"]],
];

/** The command that installs a checkout's packages. Null when it is left to the caller, undefined with no lockfile. */
export function installCommand(top: string): string[] | null | undefined {
  return INSTALLERS.find(([file]) => statOf(join(top, file)))?.[1];
}
