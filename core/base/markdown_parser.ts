import MarkdownIt from "markdown-it";

const markdown = new MarkdownIt({ html: true });

/** The blocks of a text with no front matter, as CommonMark with tables and HTML. Too slow to load in a hook. */
export function parseMarkdown(body: string): ReturnType<typeof markdown.parse> {
  return markdown.parse(body, {});
}
