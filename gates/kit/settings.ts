// The settings that a gate declares. `guarded` marks one that names a program or a file to write, or can loosen the
// gate: a project's config may set it only once the user has run `trust`.

interface Values {
  "flag": boolean;
  "integer": number;
  "text": string;
  "texts": string[];
  "integers": number[];
  /** Patterns in Python's spelling, checked when the config is read. */
  "patterns": string[];
  /** The same, ignoring letter case, literal white space and `#` comments. */
  "verbose patterns": string[];
  "pattern map": Record<string, string[]>;
  /** One program and its arguments. */
  "argv": string[];
  "argvs": string[][];
  /** Objects whose shape the setting's `fault` checks. */
  "records": Record<string, unknown>[];
}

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
