import { plainText } from "../base/text.ts";
import { type Block, chomp, fileLines } from "./blocks.ts";

/** The line end that the file uses. */
export function lineEndOf(exactText: string): string {
  return /\r\n|\r|\n/.exec(exactText)?.[0] ?? "\n";
}

/** A block's text with the line ends of the file that it is going into, and none after its last line. */
export function fitted(exactText: string, source: string): string {
  return chomp(plainText(source)).replaceAll("\n", lineEndOf(exactText));
}

/** Adds a block at the end, after one blank line. A file with no final line end stays so, which lets a cut undo it. */
export function appendBlock(exactText: string, source: string): string {
  const [end, block] = [lineEndOf(exactText), fitted(exactText, source)];
  if (plainText(exactText) === "") return exactText + block + end;
  const last = /(?:\r\n|\r|\n)$/.exec(exactText)?.[0];
  return last ? exactText + last + block + end : exactText + end + end + block;
}

/** Puts a block in the place of another. */
export function replaceBlock(exactText: string, old: Block, source: string): string {
  const { bom, lines } = fileLines(exactText);
  const last = lines[old.endLine - 1]!;
  const block = fitted(exactText, source) + last.slice(chomp(last).length);
  return bom + lines.toSpliced(old.line - 1, old.endLine - old.line + 1, block).join("");
}
