import MarkdownIt from "markdown-it";

const markdown = new MarkdownIt({ html: true });
const blocksOnly = new MarkdownIt({ html: true });
blocksOnly.core.ruler.enableOnly(["normalize", "block"]);

/** The blocks of a text with no front matter, as CommonMark with tables and HTML. Too slow to load in a hook. */
export function parseMarkdown(body: string): ReturnType<typeof markdown.parse> {
  return markdown.parse(body, {});
}

/** As `parseMarkdown`, and quicker, since it reads nothing inside a paragraph. */
export function parseBlocks(body: string): ReturnType<typeof markdown.parse> {
  return blocksOnly.parse(body, {});
}
