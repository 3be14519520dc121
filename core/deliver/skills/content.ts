// The checks on what a skill would say, whichever action led to it.
import { sumOf } from "@std/collections/sum-of";
import { basename } from "@std/path";
import { ifReachable } from "../../base/errors.ts";
import { succeeds } from "../../base/process/quick.ts";
import { withoutSecrets } from "../../base/store/committed.ts";
import { isSkillName, type Layer, type Layers } from "./layers.ts";
import type { SkillText } from "./library.ts";
import type { Limits } from "./limits.ts";
import { expandsShell, hazardsIn } from "./safety.ts";

/** A skill as a change would leave it. */
export interface Draft extends SkillText {
  name: string;
  layer: Layer;
  /** The text of each of its other files, by relative path, evidence aside. */
  files: Map<string, string>;
}

const MAX_FILES = 8;
const MAX_FILE_BYTES = 64_000;
const MAX_TOTAL_BYTES = 256_000;

const FILE_PATH = /^(?:scripts|templates|assets|references)(?:\/\w[\w.-]{0,99}){1,4}$/;
const CITATION =
  /(?<![\w./-])(\$\{CLAUDE_SKILL_DIR\}\/|\.\/)?((?:scripts|templates|assets|references)\/[\w./-]{0,200}\.\w{1,10})/g;
const UNFINISHED = /\b(?:TODO|FIXME|XXX):|\[redacted\]|<(?:your|insert|placeholder|fill|todo|tbd)\b[^<>\n]{0,60}>/i;
const PLACEHOLDER = /(?<!\w)<[A-Za-z][\w -]{0,60}>/;
const CODE = /```[^]*?(?:```|$)|`[^`\n]*`/g;
const MACHINE_PATH = /(?<![\w.])\/(?:home|Users)\/\w|(?<![\w.])\/root\/|\b[A-Za-z]:\\\w/;

export function isEvidenceFile(path: string): boolean {
  return /^references\/evidence-/i.test(path);
}

/** Whether a proposal may write or remove this path. */
export function isCarriedPath(path: string): boolean {
  return FILE_PATH.test(path) && !isEvidenceFile(path) && basename(path).toLowerCase() !== "skill.md";
}

/** Parses the source and runs none of it. */
function pythonFault(source: string): string | null {
  const argv = ["python3", "-I", "-S", "-c", "import ast, sys; ast.parse(sys.argv[1])", source];
  const parses = ifReachable(() => succeeds(argv));
  return parses === null ? "cannot be checked without python3" : parses ? null : "does not parse";
}

function checkSizes({ files, body }: Draft, found: Rejections): boolean {
  const sizes = [body, ...files.values()].map((text) => new TextEncoder().encode(text).length);
  return found.expect(files.size <= MAX_FILES, "files", `it has over ${MAX_FILES} files`) &&
    found.expect(Math.max(...sizes) <= MAX_FILE_BYTES, "files", "a file is over 64,000 bytes") &&
    found.expect(sumOf(sizes, (size) => size) <= MAX_TOTAL_BYTES, "files", "its files are over 256,000 bytes");
}

function checkCitations({ name, body, files, layer }: Draft, found: Rejections): void {
  for (const [, prefix, path] of body.matchAll(CITATION)) {
    // `scripts/build.sh` is as likely to be the repository's own.
    const inProject = layer.scope === "project" && !prefix?.startsWith("$") &&
      ifReachable(() => Deno.statSync(`${layer.rootDir}/${path}`)) !== null;
    const isEvidence = isEvidenceFile(path!) &&
      ifReachable(() => Deno.statSync(`${layer.skills}/${name}/${path}`)) !== null;
    found.expect(files.has(path!) || inProject || isEvidence, "structure", `it cites ${path}, which is absent`);
  }
  for (const [path, text] of files) {
    found.expect(body.includes(path), "structure", `it carries ${path}, and never cites it`);
    const fault = path.endsWith(".py") && !text.includes("\0") ? pythonFault(text) : null;
    if (fault) found.add("structure", `${path} ${fault}`);
  }
}

function namesProject(text: string, [{ scope, rootDir }]: Layers): boolean {
  if (scope !== "project") return false;
  const name = basename(rootDir).toLowerCase();
  // A repository called "app" or "docs" is named only where the word is part of a path or is code.
  const forms = /^[a-z]*$/.test(name) ? [`/${name}/`, `\`${name}\``, `${name} repo`] : [name];
  return [rootDir.toLowerCase(), ...forms].some((form) => text.toLowerCase().includes(form));
}

export function checkContent(draft: Draft, layers: Layers, limits: Limits, found: Rejections): void {
  const { name, description, category, body } = draft;
  found.expect(description !== "" && body !== "", "structure", `${name} needs a description and a body`);
  found.expect(category === "" || isSkillName(category), "category", "the category is not one plain word");
  const longest = limits.description_length;
  if (!found.expect(description.length <= longest, "description", `the description is over ${longest} characters`)) {
    return;
  }
  if (!checkSizes(draft, found)) return;
  const hasTrigger = /\bwhen(?:ever)?\b|"[^"]+"|\u201c.+\u201d|(?<!\w)'[^']+'(?!\w)/i.test(description);
  found.expect(hasTrigger, "trigger", 'the description has neither "when" nor a quoted phrase');
  const lines = body.split("\n").filter((line) => line.trim() !== "").length;
  found.expect(lines <= limits.body_lines, "altitude", `the body has ${lines} lines, over ${limits.body_lines}`);

  const page = `${description}\n${body}`;
  found.expect(!body.startsWith("---"), "grants", "the body has front matter of its own");
  found.expect(!expandsShell(page), "grants", "it has a shell expansion, which would run as the skill loads");
  const unfinished = UNFINISHED.test(page) || PLACEHOLDER.test(page.replace(CODE, ""));
  found.expect(!unfinished, "completeness", "a TODO or a placeholder remains");
  checkCitations(draft, found);

  const whole = [page, ...draft.files.values()].join("\n");
  for (const kind of hazardsIn(whole)) found.add("safety", `it reads as ${kind}`);
  found.expect(withoutSecrets(draft.layer.skills, whole) === whole, "secret", "it holds a secret");
  const isLocal = draft.layer.scope === "global" && (MACHINE_PATH.test(whole) || namesProject(whole, layers));
  found.expect(!isLocal, "global_repo_agnostic", "a global skill names this repository, or a path of this machine");
}

type CheckName =
  | "routing"
  | "shape"
  | "safety"
  | "grants"
  | "secret"
  | "structure"
  | "files"
  | "completeness"
  | "altitude"
  | "description"
  | "trigger"
  | "global_repo_agnostic"
  | "led"
  | "evidence"
  | "self_produced"
  | "absorbed_into"
  | "category"
  | "landing";

/** One reason to reject a proposal. */
export interface Rejection {
  check: CheckName;
  detail: string;
}

/** Collects rejections: `expect` adds one unless the condition holds. */
export class Rejections {
  readonly all: Rejection[] = [];

  add(check: CheckName, detail: string): undefined {
    this.all.push({ check, detail });
  }

  expect(holds: boolean, check: CheckName, detail: string): boolean {
    if (!holds) this.add(check, detail);
    return holds;
  }
}
