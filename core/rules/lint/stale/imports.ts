import { dirname, join } from "@std/path";
import { kindOf } from "../../../base/store/folders.ts";
import { isInside } from "../../../base/store/paths.ts";
import type { IdleImport } from "../../../host/harness/piece.ts";
import type { Check } from "../check.ts";
import type { Fault, Finding } from "../finding.ts";
import type { Document } from "../markdown/document.ts";

const FAULTS: Record<Exclude<IdleImport["why"], "outside" | "too-deep">, Fault> = {
  missing: {
    message: "there is no such file",
    remedy: "Correct the path, which starts at the folder of this file, or delete the import.",
  },
  folder: { message: "it is a folder", remedy: "Import its files one by one, or write the path without the @." },
  "not-text": { message: "it is not a text file", remedy: "Write the path without the @." },
  empty: { message: "the file has no text", remedy: "Fill the file, or delete the import." },
};

function tooDeep({ hops, from }: { hops: number; from: string }): Fault {
  return {
    message: `the client follows only ${hops} imports in a row`,
    remedy: `Import it from a file nearer to ${from}.`,
  };
}

/** `@alice`, `@types/node` and `@solana/web3.js` are not meant as imports. */
function isMeant({ path, written, why }: IdleImport): boolean {
  if (/[*<>{}$]|^\/|^[.~]*$/.test(written)) return false;
  if (why !== "missing") return why !== "folder" || written.includes("/");
  if (/^(?:\.\.?|~)\/|\.(?:md|mdx|markdown|txt|rst)$|^README$/i.test(written)) return true;
  return /\/[^/]*\.\w{1,5}$/.test(written.slice(-100)) &&
    kindOf(join(dirname(path), written.split("/")[0]!)) === "folder";
}

/** The first line on which each `@word` stands, without the punctuation after it. */
function linesOfImports({ lines, kinds }: Document): Map<string, number> {
  const found = new Map<string, number>();
  for (const [index, line] of lines.entries()) {
    if (kinds[index] !== "prose") continue;
    for (const [, word] of line.matchAll(/(?<![\w`])@((?:[^\s\\#]|\\ ){0,500}[\p{L}\p{N}/])/gu)) {
      if (!found.has(word!)) found.set(word!, index + 1);
    }
  }
  return found;
}

/**
 * The imports of one file that load nothing. One from outside the project is none of them: the client asks the user
 * about it, and one that is missing there may be each teammate's own, optional file.
 */
function deadImportsIn(document: Document, idle: readonly IdleImport[], projectDir: string): Finding[] {
  const lines = linesOfImports(document);
  return idle.flatMap((one): Finding[] => {
    if (one.why === "outside" || !isMeant(one)) return [];
    const personal = /\.local\./.test(one.written) || !isInside(projectDir, one.target);
    if (document.piece.scope !== "user" && personal) return [];
    const { message: why, remedy } = one.why === "too-deep" ? tooDeep(one.limit) : FAULTS[one.why];
    const message = `@${one.written} loads nothing: ${why}.`;
    return [{ file: document.name, line: lines.get(one.written) ?? 1, kind: "dead-import", message, remedy }];
  });
}

export const deadImports: Check = {
  kinds: { "dead-import": { summary: "An @import that loads nothing", isFalse: true } },
  find({ documents, harness }): Finding[] {
    const idle = Map.groupBy(harness.idleImports, ({ path }) => path);
    return documents.flatMap((document) => deadImportsIn(document, idle.get(document.path) ?? [], harness.dir));
  },
};
