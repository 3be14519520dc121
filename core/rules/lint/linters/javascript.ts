// Biome, Prettier (and oxfmt, which takes its options), tsconfig, and Vitest's floor for coverage.
import { lastOfEach } from "../../../base/memo.ts";
import { parentOf, pathFrom } from "../project/relative.ts";
import { Config, type Linter, only, SCRIPT, type Setting, table, tables, texts, TYPESCRIPT } from "./config.ts";
import { Computed } from "./literal.ts";

type Options = Record<string, unknown>;

/** For each option: its rule, and the rule's value for what is written. */
type Meanings = Record<string, [string, (written: unknown) => Setting["value"]]>;

const number = (written: unknown): number | false => typeof written === "number" && written;
const commas = (written: unknown): string => written === "none" ? "never" : "always";

function layout(config: Config, options: Options, meanings: Meanings): Setting[] {
  return Object.entries(meanings).filter(([key]) => key in options).map(([key, [rule, meaning]]) =>
    config.setting(options, key, rule, !(options[key] instanceof Computed) && meaning(options[key]))
  );
}

function defaults({ file }: Config, values: Record<string, Setting["value"]>): Setting[] {
  return Object.entries(values).map(([rule, value]) => ({ rule, value, label: "its default", file, line: 1 }));
}

function prettierOptions(config: Config, options: Options, tabs: unknown): Setting[] {
  return layout(config, options, {
    semi: ["semi", (on) => on ? "always" : "never"],
    singleQuote: ["quotes", (on) => on ? "single" : "double"],
    printWidth: ["width", number],
    trailingComma: ["commas", commas],
    useTabs: ["indent", (on) => on === true && "tab"],
    ...tabs ? {} : { tabWidth: ["indent", number] },
  });
}

export function prettier(config: Config): Linter | null {
  const value = config.file.endsWith("package.json") ? table(config.value).prettier : config.value;
  if (value === undefined) return null;
  const options = table(value);
  // A shared config may hold anything, and an .editorconfig sets the indent and the width.
  const whole = options === value && !Object.keys(options).some((key) => key.startsWith("..."));
  const plain = whole && config.repository.named(".editorconfig").length === 0;
  const settings = [
    ...defaults(config, whole ? { semi: "always", quotes: "double" } : {}),
    ...defaults(config, plain ? { indent: 2 } : {}),
    ...prettierOptions(config, options, options.useTabs),
    ...tables(options.overrides).flatMap((one) => {
      const own = table(one, "options");
      return only(config.paths(one.files), prettierOptions(config, own, own.useTabs ?? options.useTabs));
    }),
  ];
  const ignored = [...config.ignoreFile(".prettierignore"), ...texts(options.ignorePatterns)];
  return { reads: SCRIPT, ignores: config.paths(ignored), settings };
}

/** Which files a part of Biome's config takes, in the spellings of versions 1 and 2. */
function biomeTakes(config: Config, { includes, include, ignore }: Options): (path: string) => boolean {
  const [wanted, unwanted] = [config.paths(includes ?? include ?? "**", !includes), config.paths(ignore)];
  return (path) => wanted(path) && !unwanted(path);
}

function biomeLayer(config: Config, layer: Options, base: Options): Setting[] {
  const [linter, formatter] = [table(layer, "linter"), table(layer, "formatter")];
  const own = table(layer, "javascript", "formatter");
  const style = own.indentStyle ?? formatter.indentStyle ?? table(base, "formatter").indentStyle;
  const format = [formatter, own].flatMap((options) =>
    layout(config, options, {
      indentStyle: ["indent", (kind) => kind === "tab" ? "tab" : number(formatter.indentWidth ?? 2)],
      ...style === "space" ? { indentWidth: ["indent", number] } : {},
      lineWidth: ["width", number],
      quoteStyle: ["quotes", String],
      semicolons: ["semi", (when) => when === "always" ? "always" : "never"],
      trailingCommas: ["commas", commas],
    })
  );
  const rules = tables(Object.values(table(linter, "rules"))).flatMap((group) =>
    Object.entries(group).flatMap(([key, entry]) => {
      const on = (table(entry).level ?? entry) === "error";
      const options = table(entry, "options");
      const setting = config.setting(group, key, key, on && Object.keys(options).length === 0);
      if (key === "noConsole") {
        return [setting, { ...setting, rule: "console.log", value: on && !texts(options.allow).includes("log") }];
      }
      if (!/^noRestricted(?:Imports|Globals)$/.test(key)) return [setting];
      const banned = table(options.paths ?? options.deniedGlobals);
      const bans = Object.entries(banned).flatMap(([name, message]) =>
        typeof message === "string" ? [{ name, message, line: config.lineOf(banned, name) }] : []
      );
      return [{ ...setting, value: on, bans }];
    })
  );
  const layoutOff = defaults(config, { indent: false, quotes: false, semi: false, width: false, commas: false });
  const formats = biomeTakes(config, formatter);
  return [
    ...only(biomeTakes(config, linter), rules),
    ...linter.enabled === false ? [config.setting(linter, "enabled", /[A-Z.]/, false)] : [],
    ...format,
    ...only((path) => (own.enabled ?? formatter.enabled) === false || !formats(path), layoutOff),
  ];
}

export function biome(config: Config): Linter {
  const top = table(config.value);
  const takes = biomeTakes(config, table(top, "files"));
  // Which recommended rules are errors changes from version to version, so only those that are named count.
  const settings = [
    ...defaults(config, top.extends ? {} : { semi: "always", quotes: "double" }),
    ...biomeLayer(config, top, top),
    ...tables(top.overrides).flatMap((one) => only(biomeTakes(config, one), biomeLayer(config, one, top))),
  ];
  return { reads: SCRIPT, ignores: (path) => !takes(path), settings };
}

export function vitest(config: Config): Linter {
  const options = config.value instanceof Computed ? config.value.args[0] : config.value;
  const coverage = table(options, "test", "coverage");
  const { lines, functions, branches, statements } = table(coverage, "thresholds");
  const floor = [functions, branches, statements].every((one) => one === lines) && number(lines);
  return { reads: SCRIPT, ignores: () => false, settings: [config.setting(coverage, "thresholds", "coverage", floor)] };
}

/** The file that `extends` names, when it is in the repository: by its path, or in a package of the workspace. */
function extended({ repository, folder }: Config, name: string): string | undefined {
  let path = pathFrom(folder, name);
  if (!name.startsWith(".")) {
    const [, owner, last, rest] = /^((?:@[^/]+\/)?([^/]+))\/?(.*)$/.exec(name) ?? [];
    const manifest = repository.named(`${last}/package.json`).find((file) =>
      repository.text(file)?.includes(`"${owner}"`)
    );
    if (!manifest) return undefined;
    path = pathFrom(parentOf(manifest), rest || "tsconfig.json");
  }
  if (path === null) return undefined;
  return [path, `${path}.json`].find((file) => file.endsWith(".json") && repository.text(file) !== null);
}

async function compilerSettings(config: Config, depth: number): Promise<Setting[]> {
  if (depth > 8) throw new Error("it extends itself");
  const settings: Setting[] = [];
  for (const name of texts(table(config.value).extends)) {
    const file = extended(config, name);
    if (file) settings.push(...await compilerSettings(await Config.read(config.repository, file), depth + 1));
  }
  const options = table(config.value, "compilerOptions");
  const own = Object.keys(options).map((key) => config.setting(options, key, key, options[key] === true));
  return [...settings, ...own];
}

export async function tsconfig(config: Config): Promise<Linter> {
  const named = await compilerSettings(config, 0);
  const last = lastOfEach(named, (one) => one.rule);
  const implied = /^(?:noImplicitAny|strictNullChecks)$/;
  const settings = [
    ...last.filter(({ rule }) => rule === "strict").map((one) => ({ ...one, rule: implied })),
    ...last,
    ...last.filter(({ rule, value }) => !value && implied.test(`${rule}`)).map((one) => ({ ...one, rule: "strict" })),
  ];
  const { include, exclude } = table(config.value);
  const wanted = config.paths(texts(include ?? "**").map((glob) => glob.replace(/^\.\/?$/, "**")), false);
  const unwanted = config.paths(exclude, false);
  return { reads: TYPESCRIPT, ignores: (path) => !wanted(path) || unwanted(path), settings };
}
