import { basename, join } from "@std/path";
import * as v from "valibot";
import { orRefusal, Refusal } from "../base/errors.ts";
import { parseDocument } from "../base/front_matter.ts";
import { sha256 } from "../base/hash.ts";
import { readText } from "../base/store/files.ts";
import { listFolder } from "../base/store/folders.ts";
import { statOf, userPath } from "../base/store/paths.ts";
import type { Root } from "../base/store/root.ts";
import { plainText } from "../base/text.ts";
import { validate, validateJson } from "../base/validate.ts";
import { type CaseFolder, GRADERS_FOLDER, listCases, PROMPT_FILE } from "./discover.ts";
import { decimal, misspeltKey, texts, wholeNumber, yesOrNo } from "./fields.ts";
import { brokenGrader, type Grader, readGrader } from "./grader.ts";
import { type Drafted, type Sidecar, SIDECAR_FILE, SidecarSchema } from "./sidecar.ts";

/** A prompt and the graders that score its answer. */
export interface Case extends CaseFolder {
  prompt: string;
  maxTurns: number;
  timeoutSeconds: number;
  /** `allowed_tools`, as written: `Read`, `Bash(git *)`. */
  tools: string[];
  /** Absolute. */
  plugins: string[];
  sandboxNote: boolean;
  /** Set when it runs in a copy of the repository. */
  workspace?: "repository";
  graders: Grader[];
  runs: number;
  /** Set when a model wrote the case. No part of `hash`. */
  drafted: Drafted | null;
  /** Keys the evidence: it changes when, and only when, a run's result could. */
  hash: string;
}

/** The files that define a case, by their path in its folder. */
export type CaseFiles = Map<string, string>;

/** What the client loads from a plugin. The rest of its folder is often a whole repository, results included. */
export const PLUGIN_PARTS = [".claude-plugin/plugin.json", "agents", "commands", "hooks", "output-styles", "skills"];

const DAY_SECONDS = 86_400;

const Settings = v.object({
  runs: v.optional(wholeNumber(1), "3"),
  max_turns: v.optional(wholeNumber(1), "10"),
  timeout_seconds: v.optional(
    v.pipe(decimal, v.gtValue(0, "must be above 0"), v.maxValue(DAY_SECONDS, "must be at most a day")),
    "300",
  ),
  allowed_tools: texts,
  disallowed_tools: texts,
  plugins: texts,
  sandbox_note: v.optional(yesOrNo),
});

/** `Bash` for `Bash(git *)`. */
export function toolName(tool: string): string {
  return tool.split("(")[0]!.trim();
}

/** The tools of comma lists. A comma inside a tool's parentheses separates nothing. */
export function toolList(lists: readonly string[]): string[] {
  const tools = lists.flatMap((list) => list.match(/(?:\([^()]*\)|[^,])+/g) ?? []);
  return [...new Set(tools.map((tool) => tool.trim()).filter(Boolean))];
}

function contentHash(path: string, seen: Set<string>): unknown {
  const info = statOf(path);
  if (info?.isFile) return sha256(plainText(new TextDecoder().decode(Deno.readFileSync(path))));
  if (!info?.isDirectory || seen.has(Deno.realPathSync(path))) return null;
  seen.add(Deno.realPathSync(path));
  return listFolder(path).filter(({ name }) => !/^(?:\.|node_modules$|__pycache__$)/.test(name))
    .map(({ name }) => [name, contentHash(join(path, name), seen)]);
}

/** Identifies what can change the result of a run, and nothing else: not names, samples or where the case is. */
function hashCase(testCase: Omit<Case, "hash">): string {
  const { prompt, maxTurns, timeoutSeconds, tools, plugins, sandboxNote, graders } = testCase;
  return sha256(JSON.stringify({
    prompt,
    maxTurns,
    timeoutSeconds,
    tools: [...tools].sort(),
    plugins: plugins.map((dir) => PLUGIN_PARTS.map((part) => contentHash(join(dir, part), new Set()))),
    sandboxNote,
    workspace: testCase.workspace,
    graders: graders.map(({ weight, test }) => JSON.stringify([weight, test])).sort(),
  }));
}

function parseGraders(dir: string, files: CaseFiles, sidecar: Sidecar): Grader[] {
  const notes = new Map(Object.entries(sidecar.graders));
  const graders = [...files].filter(([path]) => path.startsWith(`${GRADERS_FOLDER}/`)).flatMap(([path, text]) => {
    const { fields, body } = parseDocument(text, join(dir, path));
    // The client takes a file with no front matter for a note. One that states a type was meant as a grader.
    if (fields === null && !/^type:/m.test(body)) return [];
    if (!fields?.type) throw new Refusal(`${join(dir, path)} has no type in its front matter. Add one, such as regex.`);
    const name = typeof fields.name === "string" && fields.name ? fields.name : basename(path).slice(0, -".md".length);
    return [readGrader(name, fields, body, notes.get(name))];
  });
  if (graders.length === 0) throw new Refusal(`${dir} has no grader. Add a file to ${join(dir, GRADERS_FOLDER)}.`);
  for (const { name } of graders) notes.delete(name);
  const reason = `${SIDECAR_FILE} has an entry for it, but no grader has that name. Rename or delete the entry`;
  return [...graders, ...[...notes.keys()].map((name) => brokenGrader(name, reason))];
}

/** The case that these files would be in that folder. Throws a `Refusal` that names a broken file. */
export function parseCase({ name, dir }: CaseFolder, files: CaseFiles): Case {
  const source = join(dir, PROMPT_FILE);
  const text = files.get(PROMPT_FILE);
  if (text === undefined) throw new Refusal(`${source} is missing, or is a link to nothing.`);
  const { fields, body } = parseDocument(text, source);
  const misspelt = misspeltKey(fields ?? {}, Object.keys(Settings.entries));
  if (misspelt) throw new Refusal(`${source}: ${misspelt}`);
  const settings = validate(Settings, fields ?? {}, source);
  const sidecar = validateJson(SidecarSchema, files.get(SIDECAR_FILE) ?? "{}", join(dir, SIDECAR_FILE));
  const denied = new Set(toolList(settings.disallowed_tools));
  const testCase = {
    name,
    dir,
    prompt: body,
    runs: settings.runs,
    drafted: sidecar.drafted ?? null,
    maxTurns: settings.max_turns,
    timeoutSeconds: settings.timeout_seconds,
    tools: toolList(settings.allowed_tools).filter((tool) => !denied.has(tool) && !denied.has(toolName(tool))),
    plugins: settings.plugins.map((path) => userPath(dir, path)),
    sandboxNote: settings.sandbox_note ?? sidecar.sandbox_note ?? false,
    ...sidecar.workspace && { workspace: sidecar.workspace },
    graders: parseGraders(dir, files, sidecar),
  };
  return { ...testCase, hash: hashCase(testCase) };
}

/** The defining files that a folder has now, graders in name order. */
export function readCaseFiles(dir: string): CaseFiles {
  const names = listFolder(join(dir, GRADERS_FOLDER)).map(({ name }) => name);
  const graders = names.filter((name) => /^[^.].*\.md$/i.test(name)).map((name) => `${GRADERS_FOLDER}/${name}`);
  const files: CaseFiles = new Map();
  for (const path of [PROMPT_FILE, SIDECAR_FILE, ...graders]) {
    const text = readText(join(dir, path));
    if (text !== null) files.set(path, text);
  }
  return files;
}

export function loadCase(folder: CaseFolder): Case {
  return parseCase(folder, readCaseFiles(folder.dir));
}

/** Those of the cases that can be read, for a caller that leaves it to others to report the rest. */
export function readableCases(folders: readonly CaseFolder[]): Case[] {
  const read = folders.map((folder) => orRefusal(() => loadCase(folder)));
  return read.flatMap((testCase) => testCase instanceof Refusal ? [] : [testCase]);
}

/** The cases whose folder name holds `filter`. Others are not read, so a broken one does not get in the way. */
export function loadCases(root: Pick<Root, "evals">, filter: string = ""): Case[] {
  const folders = listCases(root).filter(({ name }) => name.includes(filter));
  const dirs = new Map<string, string>();
  for (const { name, dir } of folders) {
    if (dirs.has(name)) throw new Refusal(`two cases are named ${name}: ${dirs.get(name)} and ${dir}. Rename one.`);
    dirs.set(name, dir);
  }
  return folders.map(loadCase);
}
