// What the post-commit hook does.
import { redact } from "../../../base/redact.ts";
import { excerpt } from "../../../base/text.ts";
import type { Checkout } from "../../../base/git/checkout.ts";
import { projectOf } from "../../../base/git/project.ts";
import { mapTexts, withoutSecrets } from "../../../base/store/committed.ts";
import { appendJsonl } from "../../../base/store/jsonl.ts";
import { SessionStore } from "../../../base/store/session.ts";
import { approvedPlans } from "../../approved_plans.ts";
import { linksPath, memoryFolder } from "../../paths.ts";
import { withDecisions } from "./cache.ts";
import { askGit, type Changed, type Commit, readHeadCommit, recentChanges } from "./commits.ts";
import { learnCompanions } from "./companions.ts";
import { covers, type Decision, decisionsOf } from "./decision.ts";
import { type Change, lastChanges, type Link, readLinks } from "./links.ts";
import { DAY_MS } from "../../../base/time.ts";

export const NOTES_REF = "refs/notes/trimwrit";
const DEADLINE_MS = 2500;
/** The files of one commit that are kept when no plan names them. */
const MOST_UNPLANNED = 200;
/** One plan may take several commits to the same file. After this long, such a commit is other work. */
const CURRENT_MS = DAY_MS;
/** A planned file that was not touched for this long was given up. */
const OPEN_MS = 30 * DAY_MS;

/** As opposed to a rebase, a cherry-pick or a revert, which replay work that no present plan explains. */
function isNewWork({ action }: Commit): boolean {
  return /^commit(?: \((?:initial|amend|merge)\))?$/.test(action);
}

/** The link of the commit that this one was made from. A replay keeps the author's date and the subject. */
function originOf(commit: Commit, subject: string, links: readonly Link[]): Link | undefined {
  if (/\((?:amend|reword|fixup|squash)\)/.test(commit.action)) {
    return links.findLast((link) => link.commit === commit.previous);
  }
  return isNewWork(commit) ? undefined : links.findLast((link) => link.at === commit.at && link.subject === subject);
}

/** The reason in the current plan, else in the newest plan that still waits for this file. */
export function plannedReason(
  { path, from }: Changed,
  newestFirst: readonly Decision[],
  now: Date,
): Pick<Change, "reason" | "decision"> | null {
  for (const [position, { id, at, title, files }] of newestFirst.entries()) {
    const age = now.getTime() - Date.parse(at);
    if (age > OPEN_MS) break;
    const file = files.find((planned) => planned.path === path) ??
      files.find((planned) => covers(planned.path, path) || planned.path === from);
    const current = position === 0 && age <= CURRENT_MS;
    if (file && (current || !file.committed)) return { reason: file.reason || title, decision: id };
  }
  return null;
}

function rulesShown({ session }: Decision): string[] {
  const shown = (new SessionStore(session).read("context") as { shown?: unknown } | undefined)?.shown;
  return Array.isArray(shown) ? shown.filter((id) => typeof id === "string") : [];
}

function linkOf(commit: Commit, branch: string | null, decisions: Decision[], links: Link[]): Link {
  const subject = excerpt(redact(commit.subject), 200);
  const origin = originOf(commit, subject, links);
  const inherited = new Map<string, Change>(/\((?:fixup|squash)\)/.test(commit.action) ? lastChanges(links) : []);
  for (const change of origin?.files ?? []) if (change.decision !== null) inherited.set(change.path, change);
  const [now, candidates] = [new Date(), isNewWork(commit) ? decisions : []];
  let unplanned = 0;
  const files = commit.changes.map((change): Change => {
    const { reason, decision } = inherited.get(change.path) ?? plannedReason(change, candidates, now) ??
      { reason: subject, decision: null };
    return { ...change, reason, decision };
  }).filter(({ decision }) => decision !== null || unplanned++ < MOST_UNPLANNED);
  const ids = new Set(files.map(({ decision }) => decision));
  const shown = [...origin?.rules_shown ?? [], ...decisions.filter(({ id }) => ids.has(id)).flatMap(rulesShown)];
  return {
    commit: commit.hash,
    subject,
    author: commit.author,
    at: commit.at,
    branch: branch ?? origin?.branch ?? null,
    replaces: origin && !commit.action.includes("cherry-pick") ? origin.commit : null,
    files,
    rules_shown: [...new Set(shown)],
  };
}

function noteOf(top: string, link: Link, decisions: readonly Decision[]): string {
  const ids = new Set(link.files.map(({ decision }) => decision));
  const behind = decisions.filter(({ id }) => ids.has(id))
    .map(({ id, at, title, rationale, rules_cited }) => ({ id, at, title, rationale, rules_cited }));
  const note = mapTexts({ version: 1, ...link, decisions: behind }, (text) => withoutSecrets(top, text));
  return `${JSON.stringify(note, null, 2)}\n`;
}

/** Links the commit at HEAD, writes its note and brings the caches up to date. Git gets 2.5 seconds in all. */
export async function linkHead({ top, branch }: Checkout): Promise<void> {
  const [project, signal] = [projectOf(top), AbortSignal.timeout(DEADLINE_MS)];
  const commit = await readHeadCommit(top, signal);
  const links = readLinks(project);
  if (links.some((link) => link.commit === commit.hash)) return;
  const decisions = decisionsOf(approvedPlans(project.id), links);
  const link = linkOf(commit, branch, decisions, links);
  Deno.mkdirSync(memoryFolder(project), { recursive: true, mode: 0o700 });
  appendJsonl(linksPath(project), [link]);
  const note = noteOf(top, link, decisions);
  await askGit(top, ["notes", `--ref=${NOTES_REF}`, "add", "-f", "-F", "-", commit.hash], signal, note);
  // A rebase comes here once for each commit, and teaches nothing new.
  if (!isNewWork(commit)) return;
  // Built now, so that the next prompt need not wait for it.
  await withDecisions(project, () => {});
  learnCompanions(project, await recentChanges(top, signal));
}
