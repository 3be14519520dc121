import * as v from "valibot";
import { Refusal } from "../../../base/errors.ts";

export interface Comment {
  id: number;
  /** The account's lasting id. Null when the account is gone. */
  author: string | null;
  body: string;
}

/** One pull request, wherever it is hosted. Each call throws a `Refusal` when the host fails it. */
export interface PullRequest {
  url: string;
  /** Full hashes. */
  commits(): Promise<string[]>;
  comments(): Promise<Comment[]>;
  /** The account that we act as. Null for a token that belongs to a repository or an app. */
  viewer(): Promise<string | null>;
  /** Edits the comment with this id or, with null, adds one. Gives its id. */
  write(id: number | null, body: string): Promise<number>;
}

export const Identified = v.object({ id: v.number() });

export const TIMEOUT_MS = 30_000;
export const PAGE_SIZE = 100;
const MOST_PAGES = 100;

/** The items of every page, from `first` until a page names no next one. */
export async function allPages<Item, Page>(
  first: Page,
  read: (page: Page) => Promise<{ values: Item[]; next: Page | null }>,
): Promise<Item[]> {
  const all: Item[] = [];
  for (let page: Page | null = first, pages = 0; page !== null; pages++) {
    if (pages === MOST_PAGES) {
      throw new Refusal(`the host's list goes on past ${MOST_PAGES} pages. Nothing was written.`);
    }
    const { values, next } = await read(page);
    all.push(...values);
    page = next;
  }
  return all;
}
