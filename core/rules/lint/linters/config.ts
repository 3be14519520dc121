// A config file as plain values, and the one shape that every tool's config is read into.
import { isRecord } from "../../../host/event.ts";
import { hostGlob } from "../../../host/glob.ts";
import { nameOf, parentOf } from "../project/relative.ts";
import type { Repository } from "../project/repository.ts";
import { Computed, keyLines, readLiterals } from "./literal.ts";

/** Tests a path from the top of the repository. */
export type PathTest = (path: string) => boolean;

/** Something that code may not import or call. */
export interface Ban {
  name: string;
  /** When only these exports of it are banned. */
  members?: string[];
  /** What the linter tells whoever breaks it. */
  message: string;
  line: number;
}

/** One statement of a config. */
export interface Setting {
  /** The tool's name for it, less any plugin's prefix. Layout is `indent`, `quotes`, `semi`, `width` and `commas`. */
  rule: string | RegExp;
  /** False when it is off, only warns, or cannot be read. */
  value: string | number | boolean;
  bans?: Ban[];
  /** As the config spells it. */
  label: string;
  file: string;
  line: number;
  applies?: PathTest;
}

export interface Linter {
  /** The kinds of file that it checks. */
  reads: RegExp;
  ignores: PathTest;
  /** The last one that applies wins. */
  settings: Setting[];
}

export const SCRIPT = /\.[cm]?[jt]sx?$|\.(?:vue|svelte)$/;
export const TYPESCRIPT = /\.[cm]?tsx?$/;
export const PYTHON = /\.py$/;
export const GO = /\.go$/;

export function table(value: unknown, ...keys: string[]): Record<string, unknown> {
  const inner = keys.reduce((holder, key) => table(holder)[key], value);
  return isRecord(inner) && !(inner instanceof Computed) ? inner : {};
}

export const list = (value: unknown): unknown[] => [value ?? []].flat();
/** The items of a list of tables. */
export const tables = (value: unknown): Record<string, unknown>[] => list(value).map((one) => table(one));
export const texts = (value: unknown): string[] => list(value).filter((one) => typeof one === "string");

async function parseConfig(name: string, text: string): Promise<unknown> {
  if (name.endsWith(".toml")) return (await import("smol-toml")).parse(text);
  if (/\.[cm]?[jt]s$/.test(name)) return readLiterals(text, "module");
  const isJson = /\.jsonc?$/.test(name) || (/^\.\w+$/.test(name) && /^\s*[{/]/.test(text));
  return isJson ? readLiterals(text, "json") : (await import("@std/yaml")).parse(text);
}

export class Config {
  /** With its slash, or empty at the top. */
  readonly folder: string;

  private constructor(
    readonly repository: Repository,
    readonly file: string,
    readonly value: unknown,
    private readonly rows: string[],
  ) {
    this.folder = file.includes("/") ? `${parentOf(file)}/` : "";
  }

  /** Throws when it cannot be parsed. */
  static async read(repository: Repository, file: string): Promise<Config> {
    const text = repository.text(file);
    if (text === null) throw new Error("it cannot be read");
    if (text.length > 1 << 20) throw new Error("it is over 1 MiB");
    return new Config(repository, file, await parseConfig(nameOf(file), text), text.split("\n"));
  }

  /** The line of a key. YAML and TOML are parsed without positions, so there it is the first line with the word. */
  lineOf(holder: object, key: string, from = 1): number {
    const known = keyLines.get(holder)?.get(key);
    if (known !== undefined) return known;
    const word = new RegExp(`(?<![\\w-])${key.replace(/[^\w\s]/g, "\\$&")}(?![\\w-])`);
    const at = this.rows.findIndex((row, n) => n + 1 >= from && word.test(row.split("#", 1)[0]!));
    return at === -1 ? from : at + 1;
  }

  /** A setting at a key of this file. */
  setting(holder: object, key: string, rule: Setting["rule"], value: Setting["value"], from = 1): Setting {
    return { rule, value, label: key, file: this.file, line: this.lineOf(holder, key, from) };
  }

  /** Globs from this folder, of which the last that fits wins. With `anywhere`, a bare name fits at any depth. */
  paths(globs: unknown, anywhere = true): PathTest {
    const tests = texts(globs).map((glob) => {
      const bare = glob.replace(/^!+/, "").replace(/\/$/, "");
      const whole = anywhere && !bare.includes("/") ? `**/${bare}` : bare.replace(/^\.?\//, "");
      return { wanted: !glob.startsWith("!"), fits: [whole, `${whole}/**/*`].map(hostGlob) };
    });
    return (path) =>
      path.startsWith(this.folder) &&
      (tests.findLast(({ fits }) => fits.some((fit) => fit(path.slice(this.folder.length))))?.wanted ?? false);
  }

  /** The patterns of an ignore file in this folder. */
  ignoreFile(name: string): string[] {
    return (this.repository.text(this.folder + name) ?? "").split("\n").map((row) => row.trim())
      .filter((row) => row && !row.startsWith("#"));
  }
}

/** The same settings, for fewer files. */
export function only(applies: PathTest, settings: Setting[]): Setting[] {
  return settings.map((one) => ({ ...one, applies: (path) => applies(path) && (one.applies?.(path) ?? true) }));
}
