import { basename, dirname, join } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { sha256 } from "../../core/base/hash.ts";
import { slug } from "../../core/base/text.ts";
import { writeAtomic } from "../../core/base/store/files.ts";
import { ensureStateDir, realPath, statOf } from "../../core/base/store/paths.ts";
import type { Root } from "../../core/base/store/root.ts";
import { PAGE_START } from "./render.ts";

/** One page for each root, where no other user and no `git add` can reach it. */
export function privatePagePath({ dir }: Root): string {
  return join(ensureStateDir("viz"), `${slug(basename(dir), 4) || "root"}-${sha256(realPath(dir)).slice(0, 8)}.html`);
}

function isPage(path: string): boolean {
  const start = new Uint8Array(PAGE_START.length);
  const file = Deno.openSync(path);
  try {
    file.readSync(start);
  } finally {
    file.close();
  }
  return new TextDecoder().decode(start) === PAGE_START;
}

/** Writes a new file for the user's eyes alone, or replaces an earlier page. Refuses to replace anything else. */
export function savePage(path: string, page: string): void {
  const present = statOf(path);
  if (present?.isDirectory) throw new Refusal(`${path} is a folder. Give --out a file, such as harness.html.`);
  if (present && !(present.isFile && (present.size === 0 || isPage(path)))) {
    throw new Refusal(`${path} exists and is not a page from trimwrit viz. Give --out another file, or delete it.`);
  }
  if (!present) {
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, "", { mode: 0o600 });
  }
  writeAtomic(path, page, { durable: false });
}
