// The text that `trim --report` writes.
import { maskPersonal } from "../../core/base/personal.ts";
import { REDACTED } from "../../core/base/redact.ts";
import { hideSecrets } from "../../core/base/secrets.ts";
import { count, oneLine } from "../../core/base/text.ts";
import type { Removal } from "../../core/rules/remove/removal.ts";
import type { Change } from "../../core/measure/trim/changes.ts";
import type { Proposal } from "../../core/measure/trim/free_step.ts";
import { everyChange } from "../../core/measure/trim/plan.ts";
import { visible } from "../output.ts";
import { beforeAndAfter, placeOf } from "./proposal.ts";

interface Report {
  proposal: Proposal;
  removals: readonly Removal[];
  tokens: Proposal["tokens"];
  call: string | null;
  /** The names of the private files. They, and any evidence that names one, are left out. */
  privateFiles: readonly string[];
}

function clean(text: string): string {
  return visible(oneLine(maskPersonal(hideSecrets(text), REDACTED)));
}

export function code(text: string): string {
  return `\`${clean(text).replaceAll("`", "'")}\``;
}

/** Code spans stay. So that nothing formats, links or notifies, a word that could becomes one, and the rest is escaped. */
export function asText(text: string): string {
  const word = (part: string): string =>
    /@|#\d|:\/\/|www\.|^GH-\d/i.test(part) ? code(part) : part.replace(/[\\`*_[\]<>&~|$]/g, "\\$&");
  return clean(text).split(/(?<![^\s("'])(`[^`]+`)(?![^\s.,:;)"'])/)
    .map((part, at) => at % 2 ? part : part.replace(/\S+/g, word)).join("");
}

function actionOf({ edit }: Change): string {
  if (edit.action === "replace") return `${code(edit.from)} is now ${code(edit.to)}`;
  return edit.action === "move" ? `moved to ${code(edit.to)}` : "deleted";
}

export function removedLines({ placed: { file, block } }: Removal): { file: string; line: number; end: number } {
  return { file: file.name, line: block.line, end: block.end };
}

export function pullRequestText({ proposal, removals, tokens, call, privateFiles }: Report): string {
  const isPublic = ({ file }: { file: string }): boolean => !privateFiles.includes(file);
  const evidence = (text: string): string =>
    privateFiles.some((name) => text.includes(name)) ? "The evidence is in a private file." : asText(text);
  const line = (change: Change): string =>
    `- ${code(placeOf(change))} ${actionOf(change)} (${change.kind}, ${code(change.id)}): ${evidence(change.evidence)}`;
  const changes = everyChange(proposal).filter(isPublic);
  const measured = removals.filter((one) => isPublic(removedLines(one))).map((one) =>
    `- ${code(placeOf(removedLines(one)))} deleted (${code(one.placed.rule.id)}): ${evidence(one.reason)}`
  );
  const sections: [string, string[]][] = [
    ["Fixes", changes.filter(({ finding }) => finding).map(line)],
    ["Savings", changes.filter(({ finding }) => !finding).map(line)],
    ["Measured", measured],
    [
      "Found, and not changed",
      proposal.left.filter(isPublic).map((one) => `- ${code(placeOf(one))} (${one.kind}): ${evidence(one.message)}`),
    ],
  ];
  const made = changes.length + measured.length;
  const unlisted = everyChange(proposal).length + removals.length - made;
  return [
    "# Trim the agent instructions",
    `On every request: ${beforeAndAfter(tokens)}. Tokens are estimated from the size of the text.`,
    `${count(made, "change")}. Line numbers are those of the files as they were, and moved text keeps its words.` +
    (unlisted > 0 ? ` Not listed: ${unlisted} in private files.` : ""),
    ...sections.flatMap(([title, lines]) => lines.length > 0 ? [`## ${title}`, lines.join("\n")] : []),
    ...call
      ? [`\`trimwrit rule restore ID\` undoes one change, and \`trimwrit rule restore ${call}\` every fix and saving.`]
      : [],
  ].join("\n\n") + "\n";
}
