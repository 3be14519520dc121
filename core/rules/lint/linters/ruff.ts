import { type Config, type Linter, only, PYTHON, type Setting, table, texts } from "./config.ts";

/** `E` selects `E501` and not `ERA001`, while `PL` selects all of `PLC`, `PLE`, `PLR` and `PLW`. */
function selector(code: string): RegExp {
  if (code === "ALL") return /^[A-Z]+\d+$/;
  return new RegExp(`^${code.replace(/\W/g, "")}${code === "PL" ? "[A-Z]" : ""}\\d*$`);
}

export function ruff(config: Config): Linter | null {
  const shared = config.file.endsWith("pyproject.toml");
  if (shared && !table(config.value, "tool").ruff) return null;
  const top = shared ? table(config.value, "tool", "ruff") : table(config.value);
  const [lint, format] = [{ ...top, ...table(top, "lint") }, table(top, "format")];
  const start = shared ? config.lineOf(top, "tool.ruff") : 1;
  const at = (key: string, rule: Setting["rule"], value: Setting["value"]): Setting =>
    config.setting(top, key, rule, value, start);
  const codes = (value: boolean, ...lists: unknown[]): Setting[] =>
    lists.flatMap(texts).map((code) => at(code, selector(code), value));
  const depth = ({ label }: Setting): number => label === "ALL" ? 0 : label.length;
  const banned = table(lint, "flake8-tidy-imports", "banned-api");
  const bans = Object.keys(banned).map((name) => ({
    name,
    message: texts(table(banned, name).msg).join(),
    line: config.lineOf(banned, name, config.lineOf(top, "banned-api", start)),
  }));
  const usual = lint.select || top.extend ? [] : [{ ...at("lint", /^(?:F|E[479])\d+$/, true), label: "its default" }];
  const selected = [
    ...usual,
    // The longer prefix wins, and `ignore` wins a tie.
    ...[...codes(true, lint.select, lint["extend-select"]), ...codes(false, lint.ignore, lint["extend-ignore"])]
      .sort((a, b) => depth(a) - depth(b)),
    ...["per-file-ignores", "extend-per-file-ignores"].flatMap((key) => Object.entries(table(lint, key)))
      .flatMap(([glob, ignored]) => {
        const fits = config.paths(glob.replace(/^!/, ""));
        return only((path) => fits(path) !== glob.startsWith("!"), codes(false, ignored));
      }),
  ];
  const settings: Setting[] = selected.flatMap((one) =>
    (one.rule as RegExp).test("TID251") ? [one, { ...one, rule: "banned-api", bans }] : [one]
  );
  const [width, quotes, indent] = [top["line-length"], format["quote-style"], format["indent-style"]];
  // Ruff's formatter is optional, so only what is written counts.
  const longLines = selected.findLast(({ rule, applies }) => !applies && (rule as RegExp).test("E501"))?.value;
  if (typeof width === "number" && (longLines || top.format)) settings.push(at("line-length", "width", width));
  if (quotes === "single" || quotes === "double") settings.push(at("quote-style", "quotes", quotes));
  if (indent) settings.push(at("indent-style", "indent", indent === "tab" ? "tab" : Number(top["indent-width"] ?? 4)));
  const ignores = config.paths([top.exclude, top["extend-exclude"], table(top, "lint").exclude].flatMap(texts));
  return { reads: PYTHON, ignores, settings };
}
