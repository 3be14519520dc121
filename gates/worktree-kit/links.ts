import { basename, dirname, globToRegExp, join } from "@std/path";
import { isInside, realPath } from "../../core/base/store/paths.ts";
import { gitOutput } from "./programs.ts";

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
export async function linkLocalFiles(mainTop: string, top: string, extraGlobs: readonly string[]): Promise<string[]> {
  const skipped = GENERATED.map((folder) => `:(exclude,glob)**/${folder}/**`);
  const listing = await gitOutput(mainTop, "ls-files", "-z", "-o", "-i", "--exclude-standard", "--", ...skipped);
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
