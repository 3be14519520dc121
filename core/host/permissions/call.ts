import { Refusal } from "../../base/errors.ts";
import { didYouMean } from "../../base/nearest.ts";
import { userPath } from "../../store/paths.ts";
import { SHELL_TOOLS } from "../event.ts";
import { parseSpecifier } from "./syntax.ts";

/** A tool call that is asked about. */
export interface Call {
  tool: string;
  /** The command, absolute path, host or name that rules are matched against. Empty for a bare tool. */
  subject: string;
  /** As a hook would get it. */
  input: Record<string, string>;
}

/** The field of each tool's input that goes between the parentheses. */
const FIELDS = new Map(Object.entries({
  ...Object.fromEntries(SHELL_TOOLS.map((tool) => [tool, "command"])),
  Read: "file_path",
  Edit: "file_path",
  Write: "file_path",
  NotebookEdit: "notebook_path",
  Grep: "path",
  Glob: "path",
  WebFetch: "url",
  WebSearch: "query",
  Agent: "subagent_type",
  Skill: "skill",
}));

const FORM = "Write a call as 'Bash(git push origin main)', 'Edit(src/app.ts)' or 'mcp__server__tool'.";

function urlOf(content: string): URL {
  const address = content.replace(/^domain:/, "");
  const url = address.includes("://") ? address : `https://${address}`;
  if (!URL.canParse(url)) throw new Refusal(`${content} is not a URL or a host.`);
  return new URL(url);
}

/** Reads a call as a user types it, with paths relative to the project. */
export function parseCall(text: string, projectDir: string): Call {
  const call = parseSpecifier(text.trim());
  if (call === null) throw new Refusal(`"${text}" is not a tool call. ${FORM}`);
  const { tool, content } = call;
  const field = FIELDS.get(tool);
  if (field === undefined && !tool.startsWith("mcp__") && (content || !/^[A-Z]/.test(tool))) {
    throw new Refusal(`${tool} is not a tool that takes a pattern.${didYouMean(tool, [...FIELDS.keys()])} ${FORM}`);
  }
  if (field === undefined || !content) return { tool, subject: "", input: {} };
  if (field === "url") return { tool, subject: urlOf(content).hostname, input: { url: urlOf(content).href } };
  const subject = field.endsWith("path") ? userPath(projectDir, content) : content;
  return { tool, subject, input: { [field]: subject } };
}
