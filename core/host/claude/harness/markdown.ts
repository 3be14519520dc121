import { parseMarkdown } from "../../../base/markdown_parser.ts";

/** What the client makes of the body of a rule file. */
interface Reading {
  /** The text that it sends, which lacks the comments that start a line, with white space evened out. */
  visible: string;
  /** Each `@path` outside code and comments, as written and without the `@`. */
  imports: string[];
}

export function readInstructions(body: string): Reading {
  const lines = body.split("\n");
  const prose: string[] = [];
  // Most files have nothing for the parser to find, and it is the greater part of the time that `audit` takes.
  const tokens = /@|<!--|&#|&commat;/.test(body) ? parseMarkdown(body) : [];
  for (const { type, level, map, content, children } of tokens) {
    for (const child of children ?? []) if (child.type === "text") prose.push(child.content);
    if (type !== "html_block" || level > 0 || map === null || !content.trimStart().startsWith("<!--")) continue;
    const end = content.lastIndexOf("-->") + 3;
    if (end < 3) continue;
    const rest = content.slice(0, end).replace(/<!--[^]*?-->/g, "") + content.slice(end);
    lines.fill("", map[0], map[1])[map[0]] = rest;
    prose.push(rest);
  }
  const imports = [...prose.join("\n").matchAll(/(?<!\S)@((?:[^\s\\#]|\\ )+)/g)].map((match) => match[1]!);
  return { visible: lines.join("\n").replace(/\s+/g, " ").trim(), imports: [...new Set(imports)] };
}
