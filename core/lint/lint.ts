import { redact } from "../base/redact.ts";
import { compareText } from "../base/text.ts";
import { type LoadedHarness, loadedHarness } from "../inventory/loaded.ts";
import { textOrNote } from "../inventory/piece.ts";
import { displayPath } from "../store/paths.ts";
import type { Root } from "../store/root.ts";
import { type Document, readDocument } from "./document.ts";
import { duplicateRules } from "./duplicates.ts";
import { enforcedRules } from "./enforced.ts";
import type { Finding } from "./finding.ts";
import { deadHooks } from "./hooks.ts";
import { deadImports } from "./imports.ts";
import { missingPaths } from "./paths.ts";
import { deadPermissions } from "./permissions.ts";
import { missingScripts } from "./scripts.ts";
import { readSettingsFiles } from "./settings.ts";
import { readTree, type Tree } from "./tree.ts";
import { vagueRules } from "./vague.ts";

interface LintOptions {
  /** The gates that run, by the scope of the settings that hold them. */
  installed: readonly { scope: string; gates: readonly string[] }[];
  /** What `loadedHarness` gave for this root, when the caller has it already. */
  harness?: LoadedHarness;
  /** The hooks run on another machine than this one, so programs outside the project are not looked for. */
  ci?: boolean;
}

function documentsOf({ pieces }: LoadedHarness): Document[] {
  return pieces
    .filter(({ kind, path }) => ["instructions", "rule", "import"].includes(kind) && /\.(?:md|markdown)$/i.test(path))
    .map((piece) => readDocument(piece, textOrNote(piece.path, []) ?? ""));
}

/** What is wrong with the harness that loads in a root, by file and line. It runs and writes nothing, and quotes no secret. */
export function lintHarness(root: Root, { installed, harness = loadedHarness(root.dir), ci }: LintOptions): Finding[] {
  const { dir } = harness;
  const documents = documentsOf(harness);
  const idleImports = Map.groupBy(harness.idleImports, ({ path }) => path);
  let walked: Tree | null | undefined;
  const tree = (): Tree | null => walked === undefined ? walked = readTree(dir) : walked;
  const inRuleFiles = documents.flatMap((document) => {
    const { path, scope } = document.piece;
    // The user's and a parent's rules also serve projects that have other files and other gates.
    const own = scope === "project";
    const gates = installed.filter((layer) => own || layer.scope === "user").flatMap(({ gates }) => gates);
    return [
      ...deadImports(document, idleImports.get(path) ?? [], dir),
      ...own ? [...missingPaths(document, dir, tree), ...missingScripts(document, dir, tree)] : [],
      ...vagueRules(document),
      ...enforcedRules(document, gates),
    ];
  });

  const unreadable = [...harness.unreadable];
  const { files, broken } = readSettingsFiles(dir, unreadable);
  const machine = { dir, searchPath: ci ? null : Deno.env.get("PATH") ?? null };
  return [
    ...inRuleFiles,
    ...duplicateRules(documents),
    ...broken,
    ...files.flatMap((file) => deadHooks(file, machine)),
    ...deadPermissions(files, dir),
    ...unreadable.map(({ path, reason }): Finding => ({
      file: displayPath(dir, path),
      line: 1,
      kind: "unreadable",
      message: reason,
      remedy: "Until it can be read, it is neither counted nor checked.",
    })),
  ].map((finding) => ({ ...finding, message: redact(finding.message), remedy: redact(finding.remedy) }))
    .sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
}
