// The text of the comment, in the Markdown that both hosts read.
import { hideSecrets } from "../../../base/secrets.ts";
import { count, excerpt } from "../../../base/text.ts";
import type { Decision } from "../decisions/decision.ts";
import { shortCommit, withinBudget } from "../decisions/digest.ts";
import type { Link } from "../decisions/links.ts";

/** A link definition, which neither host shows. Bitbucket would show an HTML comment. */
export const MARKER = "[//]: # (trimwrit decisions)";
/** About 28,000 bytes. */
const BUDGET = 12_000;
const MOST_FILES = 50;

/** One line that cannot become markup, a mention, a reference or a link. A zero-width space breaks the last three. */
function literal(text: string, length: number): string {
  return excerpt(hideSecrets(text), length)
    .replace(/[@#]|:(?=\/\/)|(?<=www)\./gi, "$&\u200b")
    .replace(/[\\`*_[\]#]/g, "\\$&")
    .replace(/[&<>|~$]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function section({ title, rationale, files, rules_cited, rules_shown, commits }: Decision): string {
  const lines = files.slice(0, MOST_FILES)
    .map(({ path, reason }) => `- File **${literal(path, 200)}**${reason && `: ${literal(reason, 300)}`}`);
  if (files.length > MOST_FILES) lines.push(`- and ${count(files.length - MOST_FILES, "more file")}`);
  const listed = (label: string, items: string[]): string =>
    items.length > 0 ? `${label}: ${literal(items.join(", "), 600)}` : "";
  return [
    `### ${literal(title, 200)}`,
    rationale && `Why: ${literal(rationale, 2000)}`,
    lines.join("\n"),
    listed("Rules cited", rules_cited),
    listed("Rules shown", rules_shown),
    listed("Commits", commits.map(shortCommit)),
  ].filter(Boolean).join("\n\n");
}

/** Those of the decisions that these commits carry out, each with the files that they changed for it. */
export function decisionsBehind(links: readonly Link[], decisions: readonly Decision[]): Decision[] {
  const changes = Map.groupBy(links.flatMap(({ files }) => files), ({ decision }) => decision);
  return decisions.filter(({ id }) => changes.has(id)).map((decision) => {
    const reasons = new Map(changes.get(decision.id)!.map(({ path, reason }) => [path, reason]));
    return { ...decision, files: Array.from(reasons, ([path, reason]) => ({ path, reason, committed: true })) };
  });
}

export function commentBody(decisions: readonly Decision[]): string {
  const { decisions: kept, shed } = withinBudget(decisions, BUDGET, section);
  return [
    MARKER,
    "## Decisions behind this pull request",
    ...decisions.length === 0 ? ["No approved plan is linked to its commits."] : kept.map(section),
    ...Object.values(shed).some(Boolean) ? ["Some of it is left out for length."] : [],
  ].join("\n\n");
}
