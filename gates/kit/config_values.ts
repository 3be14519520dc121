import { Refusal } from "../../core/base/errors.ts";
import { isRecord } from "../../core/host/event.ts";
import { homeDir, realPath, userPath } from "../../core/base/store/paths.ts";
import type { Setting } from "./settings.ts";

type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === "string";
const listOf = (test: Test): Test => (value) => Array.isArray(value) && value.every(test);
const isTexts = listOf(isText);

const TYPES: Record<Setting["type"], [Test, expected: string]> = {
  "flag": [(value) => typeof value === "boolean", "true or false"],
  "integer": [Number.isSafeInteger, "a whole number"],
  "text": [isText, "a string"],
  "texts": [isTexts, "a list of strings"],
  "integers": [listOf(Number.isSafeInteger), "a list of whole numbers"],
  "patterns": [isTexts, "a list of patterns"],
  "verbose patterns": [isTexts, "a list of patterns"],
  "pattern map": [(value) => isRecord(value) && Object.values(value).every(isTexts), "an object of pattern lists"],
  "argv": [isTexts, "a list of a program and its arguments"],
  "argvs": [listOf(isTexts), 'a list of such lists as ["make", "test"]'],
  "records": [listOf(isRecord), "a list of objects"],
};

async function patternFault(type: Setting["type"], value: unknown): Promise<string | null> {
  if (!type.includes("pattern")) return null;
  const patterns = Object.values(value as object).flat() as string[];
  if (patterns.length === 0) return null;
  if (patterns.some((pattern) => pattern.trim() === "")) return "holds an empty pattern, which matches everything";
  try {
    await (await import("../../core/base/linear_pattern.ts")).compilePatterns(patterns, {
      verbose: type === "verbose patterns",
    });
    return null;
  } catch (error) {
    if (error instanceof Refusal) return `is wrong: ${error.message}`;
    throw error;
  }
}

/** What is wrong with a value, in words that follow its key, or null. */
export async function valueFault(setting: Setting, value: unknown): Promise<string | null> {
  const [fits, expected] = TYPES[setting.type];
  if (!fits(value)) return `must be ${expected}`;
  return setting.fault?.(value as never) ?? await patternFault(setting.type, value);
}

/**
 * A checked value as the gate gets it. A leading `~` in a program's words is the home folder. A relative path, a
 * program's included, starts at `project`, which is null for the user's own file.
 */
export function finalValue({ type, paths }: Setting, value: unknown, project: string | null): unknown {
  const placed = (path: string, base: string | null = project): string => base && path ? userPath(base, path) : path;
  const expand = (argv: string[]): string[] => argv.map((word) => word.replace(/^~(?=$|\/)/, () => homeDir()));
  if (paths && type === "text") return placed(value as string);
  if (paths && project) {
    // A file may be named through a link to the project, or by its real path.
    const bases = [project, realPath(project)];
    return [...new Set(bases.flatMap((base) => (value as string[]).map((path) => placed(path, base))))];
  }
  if (type === "argvs") return (value as string[][]).map(expand);
  if (type !== "argv") return value;
  return expand(value as string[]).map((word, at) => at === 0 && word.includes("/") ? placed(word) : word);
}
