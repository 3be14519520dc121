// A rough reading of program text in any of the usual scripting languages.

export interface Code {
  /** The program with no white space to spare, no comments, and each string replaced by its number in quotes: `"0"`. */
  outline: string;
  strings: string[];
}

/** Quotes that open a string, comments, and regular expressions where one can begin. */
const TOKEN = /"""|'''|["'`]|(?<=^|\s)(?:#|\/\/) .*|(?<=(?:^|[(,=~!{;]|if) ?)\/(?:\\.|[^/\\\n]){1,200}\//g;

/** The index of the next `delimiter` that is not escaped, or the end. */
export function closing(text: string, from: number, delimiter: string): number {
  let at = from;
  while (at < text.length && !text.startsWith(delimiter, at)) at += text[at] === "\\" ? 2 : 1;
  return Math.min(at, text.length);
}

export function readCode(text: string): Code {
  const strings: string[] = [];
  const token = new RegExp(TOKEN);
  let outline = "";
  let at = 0;
  for (let found; (found = token.exec(text));) {
    const [quote] = found;
    outline += text.slice(at, found.index);
    at = token.lastIndex;
    if (!/^["'`]/.test(quote)) {
      if (/^\/[^/]/.test(quote)) outline += "/_/";
      continue;
    }
    at = closing(text, at, quote);
    outline += `"${strings.push(text.slice(token.lastIndex, at)) - 1}"`;
    token.lastIndex = at += quote.length;
  }
  outline = (outline + text.slice(at)).replace(/[ \t]+/g, " ").replace(/([(,=])[ \n]+| (?=[),=])/g, "$1");
  return { outline, strings };
}

const SEARCH_BEFORE =
  /(?:(?:replace|replaceAll|sub!?|subn|count|find|findall|finditer|includes?\??|index|indexOf|search|match|compile|RegExp|split|strip|startswith|endswith|maketrans|delete|scan|contains|test|tr)\([rbu[]?|[=!]=|~ ?)$/;

/** The strings of a program, except those that it visibly searches for or compares with. */
export function codeText(text: string): string {
  const { outline, strings } = readCode(text);
  return [...outline.matchAll(/"(\d+)"( (?:not )?in\b|[=!]=)?/g)]
    .filter(({ 2: compared, index }) => !compared && !SEARCH_BEFORE.test(outline.slice(Math.max(0, index - 16), index)))
    .map((found) => strings[Number(found[1])]).join("\n");
}
