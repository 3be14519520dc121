// Keeps one comment on a pull request up to date.
import { join } from "@std/path";
import * as v from "valibot";
import { Refusal } from "../../../base/errors.ts";
import { plainText } from "../../../base/text.ts";
import type { Checkout } from "../../../base/git/checkout.ts";
import { projectOf } from "../../../base/git/project.ts";
import { appendJsonl, readJsonl } from "../../../base/store/jsonl.ts";
import { approvedPlans } from "../../approved_plans.ts";
import { askGit } from "../decisions/commits.ts";
import { decisionsOf } from "../decisions/decision.ts";
import { readLinks } from "../decisions/links.ts";
import { memoryFolder } from "../../paths.ts";
import { BitbucketApi, bitbucketPullRequest, bitbucketRepository } from "./bitbucket.ts";
import { commentBody, decisionsBehind, MARKER } from "./comment.ts";
import type { Comment, PullRequest } from "./forge.ts";
import { githubPullRequest } from "./github.ts";

interface SyncOptions {
  /** Null for the pull request of the current branch. */
  number: number | null;
  remote: string;
  /** False when `remote` is only the default. Then gh picks the repository, which for a fork is the upstream one. */
  named: boolean;
  bitbucketApi: string;
  dryRun: boolean;
}

export interface Synced {
  url: string;
  /** `none` when there is nothing to say and no comment to correct. */
  action: "create" | "update" | "unchanged" | "none";
  decisions: string[];
  body: string;
}

const Posted = v.object({ url: v.string(), id: v.number() });

async function findPullRequest({ top, branch }: Checkout, options: SyncOptions): Promise<PullRequest> {
  if (!(await askGit(top, ["remote"])).split("\n").includes(options.remote)) {
    throw new Refusal(`this repository has no remote ${options.remote}. Add it, or name another with --remote.`);
  }
  const address = await askGit(top, ["remote", "get-url", "--", options.remote]);
  const repository = bitbucketRepository(address);
  if (repository === null) return githubPullRequest(top, options.number, options.named ? address : null);
  return bitbucketPullRequest(new BitbucketApi(options.bitbucketApi), repository, { number: options.number, branch });
}

/** Anyone can copy the marker, so the comment must also be our account's or, with no account, one that we posted. */
async function ownComment(request: PullRequest, postedLog: string): Promise<Comment | undefined> {
  const marked = (await request.comments()).filter(({ body }) => body.startsWith(MARKER));
  if (marked.length === 0) return undefined;
  const viewer = await request.viewer();
  if (viewer !== null) return marked.find(({ author }) => author === viewer);
  const posted = [...readJsonl(postedLog, Posted, () => {})].filter(({ url }) => url === request.url);
  return marked.find((comment) => posted.some(({ id }) => id === comment.id));
}

function actionFor(own: Comment | undefined, body: string, hasDecisions: boolean): Synced["action"] {
  if (own) return plainText(own.body).trim() === body ? "unchanged" : "update";
  return hasDecisions ? "create" : "none";
}

/** A dry run reads from the host, and writes nothing. */
export async function syncPullRequest(checkout: Checkout, options: SyncOptions): Promise<Synced> {
  const project = projectOf(checkout.top);
  const request = await findPullRequest(checkout, options);
  const [hashes, links] = [new Set(await request.commits()), readLinks(project)];
  // The host may still have a commit that was amended here, so its link counts as current.
  const carried = links.filter(({ commit }) => hashes.has(commit)).map((link) => ({ ...link, replaces: null }));
  const decisions = decisionsBehind(carried, decisionsOf(approvedPlans(project.id), carried));
  const body = commentBody(decisions);
  const postedLog = join(memoryFolder(project), "comments.jsonl");
  const own = await ownComment(request, postedLog);
  const action = actionFor(own, body, decisions.length > 0);
  if (!options.dryRun && (action === "create" || action === "update")) {
    const id = await request.write(own?.id ?? null, body);
    if (action === "create") appendJsonl(postedLog, [{ url: request.url, id }]);
  }
  return { url: request.url, action, decisions: decisions.map(({ id }) => id), body };
}
