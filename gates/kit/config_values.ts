import { Refusal } from "../../core/base/errors.ts";
import { isRecord } from "../../core/host/event.ts";
import { homeDir } from "../../core/store/paths.ts";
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
    await (await import("../../core/patterns/linear.ts")).compilePatterns(patterns, {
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

/** A checked value as the gate gets it: a leading `~` in a program's words is the home folder. */
export function finalValue({ type }: Setting, value: unknown): unknown {
  const expand = (argv: string[]): string[] => argv.map((word) => word.replace(/^~(?=$|\/)/, () => homeDir()));
  return type === "argv" ? expand(value as string[]) : type === "argvs" ? (value as string[][]).map(expand) : value;
}
