// Decisions as text, within a budget.
import { excerpt } from "../../../base/text.ts";
import { estimateTokens } from "../../../host/tokens.ts";
import type { Decision } from "./decision.ts";

const COMMITS_SHOWN = 5;

export function shortCommit(commit: string): string {
  return commit.slice(0, 8);
}

/** The id, the day and the title. */
export function headline({ id, at, title }: Decision): string {
  return `${id} (${at.slice(0, 10)}) ${title}`;
}

/** A decision as an indented block of plain text. */
export function describeDecision(decision: Decision): string {
  const { rationale, files, rules_cited, rules_shown, commits } = decision;
  const listed = (label: string, items: string[]): string => items.length > 0 ? `${label}: ${items.join(", ")}` : "";
  const lines = [
    rationale && `Why: ${rationale}`,
    ...files.map(({ path, reason }) =>
      `- ${path.includes("\n") ? JSON.stringify(path) : path}${reason && `: ${reason}`}`
    ),
    listed("Rules cited", rules_cited),
    listed("Rules shown", rules_shown),
    listed("Commits", commits.slice(-COMMITS_SHOWN).map(shortCommit)) || "No commit is linked to it",
  ];
  return [headline(decision), ...lines.filter(Boolean)].join("\n  ");
}

/** The decision cut to a size at which several fit beside a prompt. */
export function abridged(decision: Decision, rationaleLength: number, mostFiles: number): Decision {
  return {
    ...decision,
    title: excerpt(decision.title, 100),
    rationale: excerpt(decision.rationale, rationaleLength),
    files: decision.files.slice(0, mostFiles).map((file) => ({ ...file, reason: excerpt(file.reason, 100) })),
    rules_cited: decision.rules_cited.slice(0, 5),
    rules_shown: [],
    commits: decision.commits.slice(-1),
  };
}

interface Digest {
  decisions: Decision[];
  tokens: number;
  /** How many of the decisions kept lost each part, and how many went whole. */
  shed: { rationales: number; reasons: number; decisions: number };
}

/** Sheds rationales, then the reasons of files, then whole decisions, each from the end of the list, until it fits. */
export function withinBudget(
  decisions: readonly Decision[],
  budget: number,
  render: (decision: Decision) => string = describeDecision,
): Digest {
  const steps: ((decision: Decision) => Decision | null)[] = [
    (decision) => ({ ...decision, rationale: "" }),
    (decision) => ({ ...decision, files: decision.files.map((file) => ({ ...file, reason: "" })) }),
    () => null,
  ];
  const costOf = (decision: Decision | null): number => decision ? estimateTokens(`${render(decision)}\n\n`) : 0;
  const kept: (Decision | null)[] = [...decisions];
  let tokens = kept.reduce((sum, decision) => sum + costOf(decision), 0);
  for (const step of steps) {
    for (let at = kept.length - 1; at >= 0 && tokens > budget; at--) {
      const smaller = step(kept[at]!);
      tokens += costOf(smaller) - costOf(kept[at]!);
      kept[at] = smaller;
    }
  }
  const left = kept.filter((decision) => decision !== null);
  const lost = (has: (decision: Decision) => boolean): number =>
    left.filter((decision, at) => has(decisions[at]!) && !has(decision)).length;
  const shed = {
    rationales: lost(({ rationale }) => rationale !== ""),
    reasons: lost(({ files }) => files.some(({ reason }) => reason !== "")),
    decisions: decisions.length - left.length,
  };
  return { decisions: left, tokens, shed };
}
