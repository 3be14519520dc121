import { createHash } from "node:crypto";
import { join } from "@std/path";
import manifest from "../../deno.json" with { type: "json" };
import { runStep } from "../build/step.ts";
import { copy, CORE, MOTTO, writeCorePlugin, writeJson } from "../package/marketplace.ts";
import { REPOSITORY } from "../task.ts";
import { executableName, packageName, type Platform } from "./platforms.ts";
import { withAbsoluteLinks } from "./repository.ts";

export interface Binary {
  platform: Platform;
  path: string;
}

export interface Publication {
  /** npm refuses to publish a private package. */
  isPrivate: boolean;
  /** Without it, a release holds nothing that needs an address. */
  repository?: string;
}

/**
 * The plugin is not in the command's package. Claude Code installs its dependencies only when it has a shrinkwrap, and
 * with one, `npm install` and `npx` download the binaries of every platform.
 */
export const PLUGIN_PACKAGE = "trimwrit-plugin";

const { version } = manifest;
const LAUNCHERS = join(REPOSITORY, "tools", "release");

/** What keeps npm from installing the package anywhere else. */
function restrictions({ os, cpu }: Platform): object {
  return { os: [os], cpu: [cpu], libc: os === "linux" ? ["glibc"] : undefined };
}

/** Packs what `fill` writes into a folder, with `fields` as its package.json. Returns the tarball's path in `out`. */
async function pack(
  out: string,
  fields: { name: string; [key: string]: unknown },
  fill: (folder: string) => void,
): Promise<string> {
  const folder = Deno.makeTempDirSync({ prefix: "trimwrit-pack-" });
  try {
    fill(folder);
    copy(join(REPOSITORY, "LICENSE"), join(folder, "LICENSE"));
    writeJson(join(folder, "package.json"), fields);
    // npm would keep a copy of each tarball in the user's cache.
    const flags = ["--offline", "--no-update-notifier", "--cache", join(folder, "node_modules")];
    await runStep(`Packing ${fields.name}`, ["npm", "pack", ...flags, "--pack-destination", out], { cwd: folder });
    return join(out, `${fields.name}-${version}.tgz`);
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}

/**
 * Writes into `out` a package for each binary, one for the command and one for the core plugin.
 * Returns the tarballs' paths.
 */
export async function packAll(
  out: string,
  binaries: readonly Binary[],
  { isPrivate, repository }: Publication,
): Promise<string[]> {
  Deno.mkdirSync(out, { recursive: true });
  const addresses = repository
    ? { repository: { type: "git", url: `git+${repository}.git` }, homepage: repository, bugs: `${repository}/issues` }
    : {};
  const common = { version, license: "MIT", private: isPrivate || undefined, engines: { node: ">=18" }, ...addresses };
  const tarballs: string[] = [];
  const locked: Record<string, object> = {};
  for (const { platform, path } of binaries) {
    const name = packageName(platform);
    const description = `The trimwrit binary for ${platform.os} on ${platform.cpu}. Install trimwrit instead.`;
    const tarball = await pack(
      out,
      { name, ...common, description, ...restrictions(platform), preferUnplugged: true },
      (folder) => copy(path, join(folder, "bin", executableName("trimwrit", platform))),
    );
    const integrity = `sha512-${createHash("sha512").update(Deno.readFileSync(tarball)).digest("base64")}`;
    // With no `resolved`, the package comes from whichever registry the user has set.
    locked[`node_modules/${name}`] = { version, integrity, optional: true, ...restrictions(platform) };
    tarballs.push(tarball);
  }

  const optionalDependencies = Object.fromEntries(binaries.map(({ platform }) => [packageName(platform), version]));
  const bin = { trimwrit: "launcher.cjs" };
  const command = await pack(
    out,
    { name: CORE, ...common, description: MOTTO, bin, optionalDependencies },
    (folder) => {
      copy(join(LAUNCHERS, "npm_launcher.cjs"), join(folder, bin.trimwrit));
      if (!repository) return;
      const readme = Deno.readTextFileSync(join(REPOSITORY, "README.md"));
      Deno.writeTextFileSync(join(folder, "README.md"), withAbsoluteLinks(readme, repository));
    },
  );

  const root = { name: PLUGIN_PACKAGE, version, optionalDependencies };
  const plugin = await pack(
    out,
    { ...root, ...common, description: "The trimwrit plugin for Claude Code." },
    (folder) => {
      writeCorePlugin(folder, join(LAUNCHERS, "plugin_launcher.sh"));
      const lock = { name: root.name, version, lockfileVersion: 3, requires: true, packages: { "": root, ...locked } };
      writeJson(join(folder, "npm-shrinkwrap.json"), lock);
    },
  );
  return [...tarballs, command, plugin];
}
