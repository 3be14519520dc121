import { join } from "@std/path";
import { didYouMean } from "../base/nearest.ts";
import { kindOf } from "../inventory/folders.ts";
import type { LintInput } from "./check.ts";
import { contextTest, type Document } from "./document.ts";
import type { Finding } from "./finding.ts";
import { readTree, type Tree } from "./tree.ts";

const NEED_NOT_EXIST =
  /\b(?:e\.g|examples?|never|not|no|avoid|instead|removed|if (?:present|available|it exists))\b|n't/i;
const PLACEHOLDER = /^(?:foo|script|task|name|command|x{1,3}|env|[A-Z_]+)$|[:-]$/;
const CALL = /(?:^|&& |; )(npm|pnpm|yarn|bun|deno) (?:(run|run-script|task) )?(\w[\w:-]*)(?=$|[ ;])/g;

/** `yarn x` and `bun run x` also start programs and files, whose names have no colon. */
function namesScript(tool: string, verb: string | undefined, name: string): boolean {
  if (tool === "deno") return verb === "task";
  if (tool === "npm") return verb !== undefined || name === "test";
  return name.includes(":") || (tool === "pnpm" && verb !== undefined);
}

/** Package scripts and Deno tasks that no package of the project has. A project with no manifest has no findings. */
function missingScriptsIn({ piece, folder: dir, mentions }: Document, tree: () => Tree | null): Finding[] {
  const excused = contextTest(NEED_NOT_EXIST);
  const has = (name: string): boolean => kindOf(join(dir, name)) === "file";
  const findings: Finding[] = [];
  let elsewhere: string | null = null;
  for (const mention of mentions) {
    const { form, text, line, context } = mention;
    // After such a command, the rest of the block may run in a folder that is not part of the project.
    if (/\bcd |git clone|--(?:prefix|cwd|if-present)/.test(text)) elsewhere = context;
    if (form === "link" || context === elsewhere || excused(mention)) continue;
    for (const [, tool, verb, name] of text.trim().replace(/^\$ /, "").split("#")[0]!.matchAll(CALL)) {
      if (!namesScript(tool!, verb, name!) || PLACEHOLDER.test(name!)) continue;
      const manifest = (tool === "deno" ? ["deno.json", "deno.jsonc"] : ["package.json"]).find(has);
      const scripts = manifest && tree()?.scripts;
      if (!scripts || scripts.has(name!)) continue;
      findings.push({
        file: piece.name,
        line,
        kind: "missing-script",
        message: `No ${manifest} in the project defines ${name}.`,
        remedy: `Name a script that exists, or delete the line.${didYouMean(name!, [...scripts])}`,
      });
    }
  }
  return findings;
}

export function missingScripts({ documents }: LintInput): Finding[] {
  return documents.filter(({ piece }) => piece.scope === "project")
    .flatMap((document) => missingScriptsIn(document, () => readTree(document.folder)));
}
