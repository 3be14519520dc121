// What a drafting model is told of the repository: names that git tracks, and no code.
import { join } from "@std/path";
import * as v from "valibot";
import { readGit } from "../../base/git/run.ts";
import { hideSecrets } from "../../base/secrets.ts";
import { readStart } from "../../base/shell/disk.ts";
import { kindOf } from "../../base/store/folders.ts";
import { isLocalName } from "../../base/store/private.ts";
import { compareText, excerpt } from "../../base/text.ts";

export const MAX_OUTLINE = 8000;
const MANIFEST_BYTES = 256 * 1024;

/** Our own records, installed code, and files whose very names are better not sent. */
const LEFT_OUT =
  /(?:^|\/)(?:\.trimwrit|node_modules|evals\/(?:tasks|results))\/|(?:^|\/)(?:\.env(?:\.[^/]*)?|id_[a-z\d]+|\.netrc)$|\.(?:pem|key|p12|pfx)$/i;
const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|c|cc|cpp|h|cs|php|zig|nix|sh|vue|svelte|ex|scala|sql)$/i;

const names = v.optional(v.record(v.string(), v.unknown()), {});
const Manifest = v.pipe(v.string(), v.parseJson(), v.object({ scripts: names, tasks: names }));

/** The names of a manifest's scripts or targets. What they run may hold anything, and is left out. */
function scriptsOf(dir: string, name: string): string[] {
  if (!/^(?:(?:package|deno|composer)\.json|makefile|justfile)$/i.test(name)) return [];
  const path = join(dir, name);
  const text = kindOf(path) === "file" && !Deno.lstatSync(path).isSymlink && readStart(path, MANIFEST_BYTES)?.text;
  if (!text) return [];
  if (!name.endsWith(".json")) return text.match(/^\w[\w-]{0,60}(?=:(?!=))/gm) ?? [];
  const manifest = v.safeParse(Manifest, text.trim());
  return manifest.success ? Object.keys({ ...manifest.output.scripts, ...manifest.output.tasks }) : [];
}

function listed(all: readonly string[], most: number): string {
  const rest = all.length > most ? ` and ${all.length - most} more` : "";
  return all.slice(0, most).map((name) => excerpt(name, 60)).join(" ") + rest;
}

/** A line for each folder, as many as fit: shallow ones and those with much code first. Empty outside a git repository. */
export async function outlineOf(dir: string): Promise<string> {
  const [tracked, ignored] = await Promise.all([[], ["--ignored", "--exclude-standard"]].map(async (flags) => {
    const { code, stdout } = await readGit(dir, ["ls-files", "-z", "--cached", ...flags]);
    return new Set(code === 0 ? stdout.split("\0") : []);
  }));
  const paths = [...tracked!].filter((path) =>
    path && !ignored!.has(path) && !LEFT_OUT.test(path) && !isLocalName(path)
  );
  const byFolder = Map.groupBy(paths, (path) => path.slice(0, path.lastIndexOf("/") + 1));
  const folders = [...byFolder].map(([folder, inside]) => {
    const code = inside.filter((path) => CODE.test(path));
    const files = [...new Set([...code, ...inside])].map((path) => path.slice(folder.length));
    const rank = folder === "" ? -Infinity : folder.split("/").length - Math.log2(1 + code.length);
    return { line: `${excerpt(folder, 200) || "./"}: ${listed(files, folder === "" ? 40 : 8)}`, rank };
  }).sort((a, b) => a.rank - b.rank);
  const scripts = (byFolder.get("") ?? []).flatMap((name) => {
    const found = scriptsOf(dir, name);
    return found.length > 0 ? `scripts in ${name}: ${listed(found, 30)}` : [];
  });
  let room = MAX_OUTLINE;
  const fits = (line: string): boolean => (room -= line.length + 1) >= 0;
  const lines = [...scripts.filter(fits), ...folders.map(({ line }) => line).filter(fits).sort(compareText)];
  return hideSecrets(lines.join("\n"));
}
