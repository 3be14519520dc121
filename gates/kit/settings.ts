// The settings that a gate declares. `guarded` marks one that names a program or a file to write, or can loosen the
// gate: a project's config may set it only once the user has run `trust`.
import { asRefusal, Refusal } from "../../core/base/errors.ts";
import { isRecord } from "../../core/host/event.ts";
import { homeDir, realPath, userPath } from "../../core/base/store/paths.ts";

/** A test of a value's type, and the words for what it expects. */
type ValueType<T> = [fits: (value: unknown) => value is T, expected: string];

const isText = (value: unknown): value is string => typeof value === "string";
const isInteger = (value: unknown): value is number => Number.isSafeInteger(value);
const listOf = <T>(fits: ValueType<T>[0]) => (value: unknown): value is T[] =>
  Array.isArray(value) && value.every(fits);
const isTexts = listOf(isText);
const isTextsMap = (value: unknown): value is Record<string, string[]> =>
  isRecord(value) && Object.values(value).every(isTexts);

const TYPES = {
  "flag": [(value) => typeof value === "boolean", "true or false"],
  "integer": [isInteger, "a whole number"],
  "text": [isText, "a string"],
  "texts": [isTexts, "a list of strings"],
  "integers": [listOf(isInteger), "a list of whole numbers"],
  /** Patterns in Python's spelling, checked when the config is read. */
  "patterns": [isTexts, "a list of patterns"],
  /** The same, ignoring letter case, literal white space and `#` comments. */
  "verbose patterns": [isTexts, "a list of patterns"],
  "pattern map": [isTextsMap, "an object of pattern lists"],
  /** One program and its arguments. */
  "argv": [isTexts, "a list of a program and its arguments"],
  "argvs": [listOf(isTexts), 'a list of such lists as ["make", "test"]'],
  /** Objects whose shape the setting's `fault` checks. */
  "records": [listOf(isRecord), "a list of objects"],
} satisfies Record<string, ValueType<unknown>>;

type Values = { [Type in keyof typeof TYPES]: typeof TYPES[Type] extends ValueType<infer T> ? T : never };

export interface Setting<Type extends keyof Values = keyof Values> {
  type: Type;
  default: Values[Type];
  help: string;
  guarded?: true;
  /** Set when it holds paths, or globs that are read as paths. The gate gets a project's in a form that needs no base. */
  paths?: true;
  /** Set on a list of what the gate protects. Files add to each other, and a mistake in one loses none of its entries. */
  protects?: true;
  /** What is wrong with a value of the right type, such as `must not be empty`, or null. */
  fault?(value: Values[Type]): string | null;
  /** What `fault` allows, as keywords of JSON Schema, for editors. */
  limits?: object;
}

export type Settings = Record<string, Setting>;
export type ConfigOf<S extends Settings> = { [Key in keyof S]: S[Key]["default"] };

export function setting<Type extends keyof Values>(
  type: Type,
  fallback: Values[Type],
  help: string,
  more: Pick<Setting<Type>, "guarded" | "paths" | "protects" | "fault" | "limits"> = {},
): Setting<Type> {
  return { type, default: fallback, help, ...more };
}

/** The bounds of a whole number. */
export function within(minimum: number, maximum?: number): Pick<Setting<"integer">, "fault" | "limits"> {
  const expected = maximum === undefined ? `must be at least ${minimum}` : `must be from ${minimum} to ${maximum}`;
  return {
    fault: (value) => value < minimum || value > (maximum ?? Infinity) ? expected : null,
    limits: { minimum, maximum },
  };
}

export const GUARDED = { guarded: true } as const;

export const GUARDED_PATHS = { guarded: true, paths: true } as const;
export const PROTECTED_PATHS = { paths: true, protects: true } as const;

/** Where a gate's values keep, for each key that a project's file sets, the folder that holds that `.claude/`. */
export const FOLDERS: unique symbol = Symbol("folders");

/** The folder at which a setting's globs start and its commands run. Undefined unless a project's file sets it. */
export function folderOf<Config extends object>(config: Config, key: keyof Config & string): string | undefined {
  return (config as { [FOLDERS]?: Record<string, string> })[FOLDERS]?.[key];
}

export const REASON_SUFFIX: Setting<"text"> = setting("text", "", "Added to the end of each refusal");

export function defaultsOf({ settings }: { settings: Settings }): Record<string, unknown> {
  return Object.fromEntries(Object.entries(settings).map(([key, setting]) => [key, setting.default]));
}

async function patternFault(type: Setting["type"], value: unknown): Promise<string | null> {
  if (!type.includes("pattern")) return null;
  const patterns = Object.values(value as object).flat() as string[];
  if (patterns.length === 0) return null;
  if (patterns.some((pattern) => pattern.trim() === "")) return "holds an empty pattern, which matches everything";
  const { compilePatterns } = await import("../../core/base/linear_pattern.ts");
  const compiled = await compilePatterns(patterns, { verbose: type === "verbose patterns" }).catch(asRefusal);
  return compiled instanceof Refusal ? `is wrong: ${compiled.message}` : null;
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
