import { messageOf } from "../../core/base/errors.ts";

/** Files whose readers take comments and trailing commas. */
const LENIENT_NAME = /(?:\.jsonc|\.code-workspace)$|\/\.(?:vscode|devcontainer|zed)\/|\/Code\/User\//i;
const LENIENT_STEM =
  /\/\.?(?:[tj]sconfig|deno|devcontainer|eslintrc|babelrc|swcrc|appsettings|launchSettings|turbo|biome|tslint|typedoc|nx|rush|api-extractor|cspell|pyrightconfig|renovate|wrangler|trimwrit-gates)\b[^/]*$/i;
const STRICT_NAME = /\/(?:package|package-lock|composer|manifest|\.claude\/settings(?:\.local)?)\.json$/i;
/** Jinja, Go templates and ERB. `${{ }}` is plain YAML. */
const TEMPLATE_MARK = /(?<!\$)\{\{|\{%|<%/g;
const JSON_TEMPLATE_MARK = /\{\{|\{%|<%|\$\{/g;
const YAML_TAG = /(?<![^\s[{,])!(?:<[^\s<>]*>|[\w!:./@-]*) */g;

type Parser = (text: string) => unknown;

function faultOf(parse: Parser, text: string): string | null {
  try {
    if (text.trim() !== "") parse(text);
    return null;
  } catch (error) {
    // Nesting that overflows the parser's stack says nothing about the file.
    return error instanceof RangeError ? null : messageOf(error);
  }
}

function parseLines(text: string): unknown {
  return text.split("\n").filter((line) => line.trim()).map((line) => JSON.parse(line));
}

/** The reader of the kind of JSON that the file is: by its name, else by what it holds, or is about to. */
async function jsonParser(path: string, before: string, after: string): Promise<Parser> {
  const { parse: lenient } = await import("@std/jsonc");
  if (LENIENT_NAME.test(path) || LENIENT_STEM.test(path)) return lenient;
  if (STRICT_NAME.test(path)) return JSON.parse;
  const model = before.trim() ? before : after;
  if (faultOf(JSON.parse, model) === null) return JSON.parse;
  if (faultOf(parseLines, model) === null) return parseLines;
  return model === before || /(?:^|\s)\/[/*]/.test(after) ? lenient : JSON.parse;
}

/** A tag such as `!Ref` means something only to the file's own reader, so a second try goes without tags. */
async function yamlParser(): Promise<Parser> {
  const { parseAll } = await import("@std/yaml");
  return (text) => faultOf(parseAll, text) && parseAll(text.replace(YAML_TAG, ""));
}

/** Why the new text does not parse. Null when it does, when it is a template, and when the old one did not either. */
export async function syntaxFault(path: string, before: string, after: string): Promise<string | null> {
  const isYaml = /\.ya?ml$/i.test(path);
  if (!isYaml && faultOf(JSON.parse, after) === null) return null;
  const parse = isYaml ? await yamlParser() : await jsonParser(path, before, after);
  const fault = faultOf(parse, after);
  if (fault === null || faultOf(parse, before) !== null) return null;
  const marks = (text: string): number => text.match(isYaml ? TEMPLATE_MARK : JSON_TEMPLATE_MARK)?.length ?? 0;
  if (marks(after) > marks(before) && !STRICT_NAME.test(path)) return null;
  return `it would not be valid ${isYaml ? "YAML" : "JSON"}: ${fault}`;
}
