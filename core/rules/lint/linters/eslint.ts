// ESLint, flat and legacy, and oxlint, whose config is ESLint's legacy one with categories.
import { type Ban, type Config, type Linter, list, only, SCRIPT, type Setting, table, texts } from "./config.ts";
import { Computed } from "./literal.ts";

const TS_RECOMMENDED =
  "no-explicit-any ban-ts-comment no-unused-vars no-require-imports no-namespace no-var prefer-const";
const TYPE_CHECKED = "no-floating-promises only-throw-error";

/** Of the rules that advice is about, those that a preset makes errors. Every row that fits counts. */
const PRESETS: [RegExp, string][] = [
  [/^(?:eslint:|@eslint\/js\.configs\.)recommended/, "no-debugger no-unused-vars no-empty"],
  [/typescript-eslint.*[./](?:recommended|strict)/, TS_RECOMMENDED],
  [/typescript-eslint.*[./]strict/, "no-non-null-assertion"],
  [/typescript-eslint.*(?:recommended|strict).*type-?check/i, TYPE_CHECKED],
  [/^(?:eslint-config-)?next\/typescript/, "no-explicit-any ban-ts-comment no-require-imports no-var prefer-const"],
  [/react-hooks.*recommended/, "rules-of-hooks"],
  [
    /^(?:eslint-config-)?airbnb(?:-base)?$/,
    "no-var prefer-const prefer-template no-eval no-nested-ternary no-debugger",
  ],
  [/^(?:eslint-config-)?standard$/, "prefer-const no-eval no-debugger"],
  [/^@antfu\/eslint-config/, "no-var no-eval no-debugger prefer-template prefer-node-protocol consistent-type-imports"],
];
const LAYOUT = /^(?:indent|quotes|semi|width|commas|curly)$/;
const LAYOUT_NAMES: Record<string, string> = { "max-len": "width", "comma-dangle": "commas" };
/** Presets that turn on their own rules, and leave the others as they were. */
const ADDS_ONLY = /eslint-plugin|^plugin:|typescript-eslint|^(?:eslint-config-)?next\b|^@eslint\//;
const WRAPPER = /^(?:(?:eslint\/config|oxlint)\.defineConfig|typescript-eslint\.config)$|^@eslint\/eslintrc\./;

function bansOf(config: Config, rule: string, options: unknown[], line: number): Ban[] | undefined {
  if (!/^no-restricted-(?:imports|modules|globals|properties)$/.test(rule)) return undefined;
  const entries = options.flatMap((one) => {
    const { paths, patterns } = table(one);
    return paths || patterns ? [...list(paths), ...list(patterns)] : [one];
  });
  return entries.flatMap((entry): Ban[] => {
    if (typeof entry === "string") return [{ name: entry, message: "", line }];
    const fields = table(entry);
    const { name, group, object, property, importNames, message } = fields;
    const names = object ? [texts([object, property]).join(".")] : texts(name ?? group);
    const partial = Object.keys(fields).some((key) => /^allow|Pattern$/.test(key));
    if (partial || names.some((one) => one.startsWith("!"))) return [];
    const at = config.lineOf(fields, Object.keys(fields)[0] ?? "", line);
    const members = importNames ? texts(importNames) : undefined;
    return names.map((name) => ({ name, members, message: texts(message).join(), line: at }));
  });
}

/** What a rule that is an error asks for, given its options. */
function valueOf(rule: string, [first, second]: unknown[]): Setting["value"] {
  const plain = typeof first === "string" || typeof first === "number" ? first : undefined;
  const options = table(first);
  if (first instanceof Computed || second instanceof Computed) return false;
  const values: Record<string, Setting["value"]> = {
    "indent": plain ?? false,
    "quotes": plain ?? "double",
    "semi": plain ?? "always",
    "commas": /^always/.test(`${plain}`) ? "always" : plain === "never" && plain,
    "width": plain ?? Number(options.code ?? 80),
    "consistent-type-definitions": plain ?? "interface",
    "curly": first === undefined || first === "all",
    "eqeqeq": (first === undefined || first === "always") && second === undefined,
    "consistent-type-imports": options.prefer !== "no-type-imports",
    "no-console": list(options.allow).length === 0,
    "ban-ts-comment": (options["ts-ignore"] ?? true) === true,
    "no-empty": !options.allowEmptyCatch,
    "no-unused-vars": options.varsIgnorePattern === undefined || options.varsIgnorePattern === "^_",
  };
  return values[rule] ?? true;
}

class Layers {
  readonly ignored: string[] = [];
  /** A later severity with no options keeps the earlier ones. */
  private readonly options = new Map<string, unknown[]>();

  constructor(private readonly config: Config, private readonly flat: boolean) {}

  private preset(name: string, line: number): Setting[] {
    const base = { label: name, file: this.config.file, line };
    if (/prettier/.test(name)) return [{ ...base, rule: LAYOUT, value: false }];
    if (/disable-?type-?checked/i.test(name)) {
      return TYPE_CHECKED.split(" ").map((rule) => ({ ...base, rule, value: false }));
    }
    const rules = PRESETS.flatMap(([pattern, rules]) => pattern.test(name) ? rules.split(" ") : []);
    // An unknown preset may turn off anything that came before it.
    if (rules.length === 0 && !ADDS_ONLY.test(name)) return [{ ...base, rule: /^/, value: false }];
    return rules.map((rule) => ({ ...base, rule, value: true, label: `${rule} of ${name}` }));
  }

  private rules(rules: Record<string, unknown>): Setting[] {
    return Object.entries(rules).flatMap(([key, entry]) => {
      if (key.startsWith("...")) return this.read(entry);
      const bare = key.split("/").at(-1)!;
      const rule = LAYOUT_NAMES[bare] ?? bare.replace(/^(require-description).*/, "$1");
      const [severity, ...own] = list(entry);
      if (own.length > 0) this.options.set(key, own);
      const options = this.options.get(key) ?? [];
      const on = ["error", "deny", 2].includes(severity as string);
      // The core rule is turned off so that the plugin's rule of that name can take over.
      if (!on && key === bare && Object.keys(rules).some((other) => other.endsWith(`/${bare}`))) return [];
      const setting = this.config.setting(rules, key, rule, on && valueOf(rule, options));
      setting.bans = bansOf(this.config, rule, options, setting.line);
      if (rule !== "no-console") return [setting];
      const logs = on && !(options[0] instanceof Computed) && !texts(table(options[0]).allow).includes("log");
      return [setting, { ...setting, rule: "console.log", value: logs }];
    });
  }

  read(entry: unknown, line = 1): Setting[] {
    if (Array.isArray(entry)) return entry.flatMap((one) => this.read(one, line));
    if (typeof entry === "string") return this.preset(entry, line);
    if (entry instanceof Computed) {
      if (entry.name.endsWith(".globalIgnores")) this.ignored.push(...texts(entry.args[0]));
      if (entry.name.endsWith(".globalIgnores") || entry.name.endsWith(".includeIgnoreFile")) return [];
      if (WRAPPER.test(entry.name)) return this.read(entry.args, entry.line);
      // This preset's options turn its own rules on and off.
      const own = entry.name.startsWith("@antfu/") ? this.read(entry.args) : [];
      return [...this.preset(entry.name, entry.line), ...own];
    }
    const layer = table(entry);
    const { files, ignores, excludedFiles, overrides, rules } = layer;
    if (ignores && Object.keys(layer).every((key) => key === "ignores" || key === "name")) {
      this.ignored.push(...texts(ignores));
      return [];
    }
    this.ignored.push(...texts(layer.ignorePatterns));
    const settings = [
      ...Object.keys(layer).filter((key) => key.startsWith("...")).flatMap((key) => this.read(layer[key])),
      ...layer.extends ? this.read(layer.extends, this.config.lineOf(layer, "extends")) : [],
      ...rules instanceof Computed ? this.read(rules) : this.rules(table(rules)),
      ...overrides ? this.read(overrides) : [],
    ];
    const left = ignores ?? excludedFiles;
    if ([...list(files), ...list(left)].some((glob) => typeof glob !== "string")) {
      return settings.map((one) => ({ ...one, value: false }));
    }
    const [wanted, unwanted] = [this.config.paths(files, !this.flat), this.config.paths(left, !this.flat)];
    return only((path) => (!files || wanted(path)) && !unwanted(path), settings);
  }
}

export function eslint(config: Config): Linter | null {
  const value = config.file.endsWith("package.json") ? table(config.value).eslintConfig : config.value;
  if (!value) return null;
  const flat = config.file.includes("eslint.config.");
  const layers = new Layers(config, flat);
  const settings = layers.read(value);
  const ignored = [...layers.ignored, ...flat ? [] : config.ignoreFile(".eslintignore")];
  return { reads: SCRIPT, ignores: config.paths(ignored, !flat), settings };
}

export function oxlint(config: Config): Linter | null {
  const linter = eslint(config);
  const categories = table(config.value, "categories");
  if (!linter || categories.correctness !== "error" || table(config.value).extends) return linter;
  const typed = table(config.value, "options").typeAware ||
    config.repository.text(`${config.folder}package.json`)?.includes("--type-aware");
  const rule = typed ? /^no-(?:debugger|unused-vars|eval|floating-promises)$/ : /^no-(?:debugger|unused-vars|eval)$/;
  return { ...linter, settings: [config.setting(categories, "correctness", rule, true), ...linter.settings] };
}
