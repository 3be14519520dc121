import { dirname, join } from "@std/path";
import { isFixable, messageOf } from "../../core/base/errors.ts";
import { isRecord } from "../../core/host/event.ts";
import { readText } from "../../core/base/store/files.ts";
import { homeDir, isInside, realPath, statOf } from "../../core/base/store/paths.ts";
import { ownUserDir } from "../../core/host/registry.ts";

export const CONFIG_FILE = "trimwrit-gates.json";

const LEVELS_UP = 12;

/** One config file. With a `fault` it has no sections. */
export interface Layer {
  path: string;
  /** The folder that a project's file belongs to. Null for the user's own. */
  project: string | null;
  text: string;
  sections: Record<string, unknown>;
  fault: string | null;
}

/** Most files are plain JSON, which needs no library loaded. */
async function parseJsonc(text: string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    return (await import("@std/jsonc")).parse(text);
  }
}

/** A comment, a brace, or a string with the colon that makes it a key. */
const TOKEN = /\/\/.*|\/\*[^]*?\*\/|[{}]|"((?:[^"\\]|\\.)*)"(\s*:)?/g;

/** The keys that an object of the file has twice, as `section.key`. A parser keeps only the last. */
export function repeatedKeys({ text, fault }: Layer): string[] {
  const open: { seen: Set<string>; last: string }[] = [];
  const repeated = new Set<string>();
  for (const [token, key = "", colon] of fault ? [] : text.matchAll(TOKEN)) {
    const object = open.at(-1);
    if (token === "{") open.push({ seen: new Set(), last: "" });
    else if (token === "}") open.pop();
    else if (colon && object) {
      object.last = key;
      if (object.seen.has(key)) repeated.add(open.map(({ last }) => last).join("."));
      object.seen.add(key);
    }
  }
  return [...repeated];
}

async function readLayer(path: string, project: string | null): Promise<Layer> {
  let text = "";
  const broken = (fault: string): Layer => ({ path, project, text, sections: {}, fault });
  try {
    text = readText(path)?.trim() ?? "";
    const sections = text ? await parseJsonc(text) : {};
    if (!isRecord(sections)) return broken(`${path} must hold a JSON object`);
    return { path, project, text, sections, fault: null };
  } catch (error) {
    return broken(`${path} ${isFixable(error) ? "cannot be read" : "is not valid JSON"}: ${messageOf(error)}`);
  }
}

function upFrom(start: string): string[] {
  const folders: string[] = [];
  for (let dir = start; folders.length < LEVELS_UP && dir !== dirname(dir); dir = dirname(dir)) folders.push(dir);
  return folders;
}

/**
 * The project folder if it has a config file, else the nearest above `cwd` that has. A `cd` out of the project does not
 * lose a file that lies above it. The user's file is never one.
 */
function projectWithConfig(projectDir: string, cwd: string): string | undefined {
  const folders = [projectDir, ...isInside(projectDir, cwd) ? [] : upFrom(projectDir), ...upFrom(cwd)];
  const isUsers = (folder: string): boolean =>
    [ownUserDir(), join(homeDir(), ".claude")].some((own) => realPath(own) === realPath(folder));
  return [...new Set(folders)].find((dir) =>
    statOf(join(dir, ".claude", CONFIG_FILE)) && !isUsers(join(dir, ".claude"))
  );
}

/** The user's file, then the project's. A file that is missing has no sections. */
export async function readLayers(projectDir: string, cwd: string): Promise<Layer[]> {
  const user = await readLayer(join(ownUserDir(), CONFIG_FILE), null);
  const project = projectWithConfig(projectDir, cwd);
  return project === undefined ? [user] : [user, await readLayer(join(project, ".claude", CONFIG_FILE), project)];
}
