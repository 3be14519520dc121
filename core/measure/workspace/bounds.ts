// What a run may read of the machine: its programs, and nothing of the user's.
import { basename, DELIMITER, dirname, isAbsolute, join } from "@std/path";
import { ifReachable } from "../../base/errors.ts";
import { checkoutAt } from "../../base/git/checkout.ts";
import { gitOutput } from "../../base/git/run.ts";
import { entriesOf } from "../../base/store/folders.ts";
import { homeDir, isInside, realPath, stateDir } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import type { Copy } from "../../host/client.ts";
import { host } from "../../host/registry.ts";
import { pathFrom } from "./source.ts";
import { smallText, type Template } from "./template.ts";

/** Where version and package managers keep programs and libraries in a home folder. None holds a login. */
const TOOLCHAINS = [
  ...[".nvm/versions", ".volta/tools", ".cache/node/corepack", ".local/share/fnm", ".asdf/installs", ".asdf/plugins"],
  ...[".local/share/mise/installs", ".pyenv", ".local/share/uv/python", ".local/share/uv/tools", ".local/pipx/venvs"],
  ...[".local/share/pipx/venvs", ".rbenv", ".rustup", ".cargo/registry", "go/pkg/mod", ".m2/repository"],
];

function existing(paths: readonly (string | null | undefined)[]): string[] {
  return [...new Set(paths.flatMap((path) => path && ifReachable(() => Deno.realPathSync(path)) || []))];
}

/** A folder of programs, with the libraries beside it. */
function installation(bin: string): string[] {
  const beside = basename(bin) === "bin" ? ["lib", "lib64", "libexec", "include", "pyvenv.cfg"] : [];
  return [bin, ...beside.map((name) => join(dirname(bin), name))];
}

/** The folders that the editable installs of a Python environment point to. */
function editableFolders(environment: string): string[] {
  const inside = (folder: string): string[] => (entriesOf(folder) ?? []).map(({ name }) => join(folder, name));
  return inside(join(environment, "lib")).flatMap((python) => inside(join(python, "site-packages")))
    .filter((path) => path.endsWith(".pth")).flatMap((path) => smallText(path)?.split(/\r?\n/) ?? []).filter(
      isAbsolute,
    );
}

/** `scratch` holds the copies of this call and of any other, whose variants differ. */
export function boundsOf(
  template: Template,
  root: Root,
  scratch: readonly string[],
  top: string,
): Pick<Copy, "hidden" | "readable" | "env"> {
  const trees = gitOutput(template.top, ["worktree", "list", "--porcelain"])?.match(/(?<=^worktree ).*/gm) ?? [];
  const outer = checkoutAt(dirname(template.top))?.top;
  const repository = existing([template.top, checkoutAt(template.top)?.commonDir, ...trees, root.evals]);
  const all = existing([homeDir(), ...scratch, outer, stateDir(), host.userDir(), ...repository])
    .filter((path) => dirname(path) !== path);
  const hidden = all.filter((path) => !all.some((other) => other !== path && isInside(other, path)));

  const path = (Deno.env.get("PATH") ?? "").split(DELIMITER).filter(isAbsolute);
  const interpreters = existing(template.source.environments.map((folder) => join(template.top, folder, "bin/python")));
  const readable = existing([
    ...[...path, ...interpreters.map(dirname)].flatMap(installation),
    ...TOOLCHAINS.map((name) => join(homeDir(), name)),
  ]).filter((folder) =>
    hidden.some((each) => isInside(each, folder)) && !all.some((each) => isInside(folder, each)) &&
    !repository.some((each) => isInside(each, folder))
  );

  const isOwn = (folder: string): boolean => isInside(template.top, ifReachable(() => realPath(folder)) ?? folder);
  const moved = (folder: string): string =>
    isOwn(folder) ? join(top, pathFrom(template.top, realPath(folder))) : folder;
  const env: Record<string, string> = { PATH: path.map(moved).join(DELIMITER) };
  const active = Deno.env.get("VIRTUAL_ENV");
  if (active) env.VIRTUAL_ENV = moved(active);
  // An environment outside the repository is not copied, and its editable installs name the hidden checkout.
  const editable = active && !isOwn(active) ? editableFolders(active).filter(isOwn) : [];
  if (editable.length > 0) env.PYTHONPATH = editable.map(moved).join(DELIMITER);
  return { hidden, readable, env };
}
