import * as v from "valibot";
import { Refusal } from "../../../base/errors.ts";
import { type BitbucketApi, StatusRefusal } from "./bitbucket_api.ts";
import { PAGE_SIZE, type PullRequest } from "./forge.ts";

const REMOTE = /^(?:\w+:\/\/)?(?:[^@/]+@)?(?:altssh\.)?bitbucket\.org(?::\d+\/|[:/])(\w[\w.-]*\/\w[\w.-]*)\/?$/i;
const Identified = v.object({ id: v.number() });
const Comment = v.object({
  id: v.number(),
  deleted: v.optional(v.boolean(), false),
  content: v.object({ raw: v.nullish(v.string(), "") }),
  user: v.nullish(v.object({ uuid: v.optional(v.string()) })),
});

/** `workspace/name` when the remote is on Bitbucket Cloud. */
export function bitbucketRepository(remote: string): string | null {
  return REMOTE.exec(remote.trim())?.[1]?.replace(/\.git$/, "") ?? null;
}

async function openFor(api: BitbucketApi, repository: string, branch: string | null): Promise<number> {
  if (branch === null) throw new Refusal("HEAD is on no branch. Give the pull request's number.");
  // A fork's pull request may come from a branch of the same name.
  const q = `source.branch.name=${JSON.stringify(branch)} AND source.repository.full_name="${repository}"`;
  const query = new URLSearchParams({ q: `${q} AND state="OPEN"` });
  const found = await api.list(Identified, `repositories/${repository}/pullrequests?${query}`);
  if (found.length === 1) return found[0]!.id;
  throw new Refusal(`${branch} has ${found.length} open pull requests. Give the number of the one that you mean.`);
}

/** The pull request with this number, else the open one of the branch. */
export async function bitbucketPullRequest(
  api: BitbucketApi,
  repository: string,
  { number, branch }: { number: number | null; branch: string | null },
): Promise<PullRequest> {
  const id = number ?? await openFor(api, repository, branch);
  const path = `repositories/${repository}/pullrequests/${id}`;
  return {
    url: `https://bitbucket.org/${repository}/pull-requests/${id}`,
    commits: async () => (await api.list(v.object({ hash: v.string() }), `${path}/commits`)).map(({ hash }) => hash),
    comments: async () =>
      (await api.list(Comment, `${path}/comments?pagelen=${PAGE_SIZE}`)).filter(({ deleted }) => !deleted)
        .map(({ id, content, user }) => ({ id, body: content.raw, author: user?.uuid ?? null })),
    async viewer(): Promise<string | null> {
      try {
        return (await api.request(v.object({ uuid: v.string() }), "user")).uuid;
      } catch (error) {
        if (error instanceof StatusRefusal && [401, 403].includes(error.status)) return null;
        throw error;
      }
    },
    async write(comment, raw): Promise<number> {
      const [method, target] = comment === null ? ["POST", "comments"] : ["PUT", `comments/${comment}`];
      return (await api.request(Identified, `${path}/${target}`, method, { content: { raw } })).id;
    },
  };
}
