import { asRefusal, Refusal } from "../base/errors.ts";
import { type FieldValue, formatDocument, unicodeEscape } from "../base/front_matter.ts";
import { excerpt, oneLine, plainText, slug } from "../base/text.ts";
import { type CaseFiles, toolList, toolName } from "./case.ts";
import { GRADERS_FOLDER, PROMPT_FILE } from "./discover.ts";
import { confineToOutbox, OUTBOX_EDGES } from "./outbox.ts";
import { type Pattern, translatePattern } from "./python_regex.ts";
import { type Drafted, type GraderNotes, type Sidecar, SIDECAR_FILE } from "./sidecar.ts";

export interface RegexSpec {
  type: "regex";
  name: string;
  /** In Python's spelling or JavaScript's. Letter case is ignored. */
  pattern: string;
  match: "contains" | "not_contains";
  /** Reads only the answer's outbox blocks. */
  outbox?: boolean;
  mustMatch?: string[];
  mustNotMatch?: string[];
}

export type GraderSpec =
  | RegexSpec
  | { type: "tool_used"; name: string; tool: string }
  | { type: "llm"; name: string; criteria: string };

/** A case to be written. */
export interface CaseSpec {
  /** The folder's name. */
  name: string;
  /** It gives away a private rule, so it is kept in the state folder. */
  private?: boolean;
  prompt: string;
  graders: GraderSpec[];
  description?: string;
  /** Where the case comes from, for the person who opens a grader. */
  origin?: string;
  tags?: string[];
  /** Relative to the case's folder, or to the root. */
  plugins?: string[];
  /** The tools of `tool_used` graders are added to these. */
  tools?: string[];
  runs?: number;
  maxTurns?: number;
  timeoutSeconds?: number;
  sandboxNote?: boolean;
  drafted?: Drafted;
}

/** Long dashes are what many cases forbid, and a harness that bans them may ban them in its own files too. */
export function escapeDashes(text: string): string {
  return text.replace(/[\u2012-\u2015]/g, unicodeEscape);
}

/** What can match a character outside the basic plane, and so depends on the flag `u`. */
const NEEDS_UNICODE_MODE = /[\ud800-\udfff]|\[\^|\\[pPS]|\\u[{dD]/;

function nativePattern({ name, pattern, outbox }: RegexSpec): Pattern {
  try {
    const { source, flags } = translatePattern(pattern, "i", outbox ? OUTBOX_EDGES : undefined);
    const portable = !outbox && source === pattern && !NEEDS_UNICODE_MODE.test(source);
    return { source: escapeDashes(outbox ? confineToOutbox(source) : source), flags: portable ? "i" : flags };
  } catch (error) {
    throw new Refusal(`${name}: the pattern ${excerpt(pattern, 80)} cannot work: ${asRefusal(error).message}.`);
  }
}

function graderFile(grader: GraderSpec, origin: string): string {
  const file = (fields: Record<string, FieldValue>, ...notes: string[]): string =>
    formatDocument({ type: grader.type, name: grader.name, ...fields }, notes.filter(Boolean).join("\n\n"));
  if (grader.type === "tool_used") return file({ tool: toolName(grader.tool), min: 1 });
  // With no pattern or criteria, the body would be read in its place.
  if ((grader.type === "llm" ? grader.criteria.trim() : grader.pattern) === "") {
    throw new Refusal(`${grader.name} is empty. Give it something to look for.`);
  }
  if (grader.type === "llm") return file({ criteria: grader.criteria, focus: "last_message" }, origin);
  const { source, flags } = nativePattern(grader);
  const typed = escapeDashes(grader.pattern);
  const note = source === typed ? "" : `The pattern was first written as:\n\n${typed.replace(/^/gm, "    ")}`;
  return file({ pattern: source, match: grader.match, flags, target: "last_message" }, origin, note);
}

function sidecarOf({ graders, sandboxNote, drafted }: CaseSpec): Sidecar {
  const entries = graders.flatMap((grader): [string, GraderNotes][] => {
    if (grader.type !== "regex") return [];
    const { name, outbox, mustMatch = [], mustNotMatch = [] } = grader;
    const notes: GraderNotes = {
      ...outbox && { target: "outbox" },
      ...mustMatch.length > 0 && { must_match: mustMatch },
      ...mustNotMatch.length > 0 && { must_not_match: mustNotMatch },
    };
    return Object.keys(notes).length > 0 ? [[name, notes]] : [];
  });
  return { version: 1, ...sandboxNote && { sandbox_note: true }, drafted, graders: Object.fromEntries(entries) };
}

/** The files of a case, in the form that `claude plugin eval` loads. */
export function renderCase(spec: CaseSpec): CaseFiles {
  const files: CaseFiles = new Map();
  const names = new Set<string>();
  for (const grader of spec.graders) {
    if (names.has(grader.name)) throw new Refusal(`two graders are named ${grader.name}. Leave one out.`);
    names.add(grader.name);
    const stem = `${GRADERS_FOLDER}/${slug(grader.name, 6) || "grader"}`;
    let path = `${stem}.md`;
    for (let number = 2; files.has(path); number++) path = `${stem}-${number}.md`;
    files.set(path, graderFile(grader, oneLine(spec.origin ?? "")));
  }
  const sidecar = sidecarOf(spec);
  if (sidecar.sandbox_note || sidecar.drafted || Object.keys(sidecar.graders).length > 0) {
    files.set(SIDECAR_FILE, `${escapeDashes(JSON.stringify(sidecar, null, 2))}\n`);
  }
  const { name, description, tags, plugins, runs, maxTurns, tools = [] } = spec;
  const used = spec.graders.flatMap((grader) => grader.type === "tool_used" ? [grader.tool] : []);
  // A narrow grant such as Bash(git *) is not widened by a grader that looks for Bash.
  const granted = toolList(tools).map(toolName);
  const allowed_tools = toolList([...tools, ...used.filter((tool) => !granted.includes(tool))]);
  const limits = { max_turns: maxTurns, timeout_seconds: spec.timeoutSeconds };
  const settings = { name, description, tags, plugins, runs, ...limits, allowed_tools };
  // Last, because a folder becomes a case when this file appears.
  return files.set(PROMPT_FILE, formatDocument(settings, plainText(spec.prompt).trim()));
}
