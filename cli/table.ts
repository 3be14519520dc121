import stringWidth from "string-width";
import { type Color, paint, print, visible, writeRaw } from "./output.ts";

export interface Column {
  title?: string;
  /** The least width: a column grows to fit its cells. */
  width?: number;
  align?: "right";
  /** Spaces before the column. Default 1, and 0 for the first. */
  gap?: number;
}

export type Cell = string | { text: string; color?: Color };

const RULE = "-".repeat(72);

/** Prints aligned rows, under a heading and a rule when the columns have titles. */
export function printTable(columns: readonly Column[], rows: readonly (readonly Cell[])[]): void {
  const titled = columns.some((column) => column.title !== undefined);
  const heading = columns.map((column): Cell => ({ text: column.title ?? "", color: "bold" }));
  const cells = [...titled ? [heading] : [], ...rows].map((row) =>
    row.map((cell) => {
      const { text, color } = typeof cell === "string" ? { text: cell, color: undefined } : cell;
      const flat = text.replace(/\r?\n|\t/g, " ");
      return { shown: paint(flat, color), width: stringWidth(visible(flat)) };
    })
  );
  const widths = columns.map((column, index) =>
    cells.reduce((widest, row) => Math.max(widest, row[index]?.width ?? 0), column.width ?? 0)
  );
  cells.forEach((row, number) => {
    const parts = row.map(({ shown, width }, index) => {
      const { align, gap = index === 0 ? 0 : 1 } = columns[index]!;
      const padding = " ".repeat(widths[index]! - width);
      return " ".repeat(gap) + (align === "right" ? padding + shown : shown + padding);
    });
    writeRaw(Deno.stdout, `${parts.join("").trimEnd()}\n`);
    if (titled && number === 0) print(RULE, "dim");
  });
}
