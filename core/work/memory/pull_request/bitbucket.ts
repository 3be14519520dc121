// Bitbucket Cloud through its API. The token goes to one origin, whatever an answer says.
import { Buffer } from "node:buffer";
import * as v from "valibot";
import { messageOf, Refusal } from "../../../base/errors.ts";
import { validateJson } from "../../../base/validate.ts";
import { allPages, Identified, PAGE_SIZE, type PullRequest, TIMEOUT_MS } from "./forge.ts";

export const BITBUCKET_API = "https://api.bitbucket.org/2.0";
const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];
const REMEDIES: Record<number, string> = {
  401: "Check BITBUCKET_TOKEN. An Atlassian API token also needs BITBUCKET_EMAIL.",
  403: "The token needs to read and write pull requests.",
  404: "Check the number, the remote, and that the token can see the repository.",
  429: "The rate limit is reached. Try again later.",
};

/** An answer that is no success. */
class StatusRefusal extends Refusal {
  constructor(readonly status: number, request: string) {
    const remedy = REMEDIES[status] ?? (status < 400 ? "A redirect is never followed." : "Try again later.");
    super(`Bitbucket answered ${status} to ${request}. ${remedy}`);
  }
}

function authorization(): string {
  const [token, email] = ["BITBUCKET_TOKEN", "BITBUCKET_EMAIL"].map((name) => Deno.env.get(name)?.trim());
  if (!token) throw new Refusal("BITBUCKET_TOKEN is not set. Set it to a token that can write to pull requests.");
  if (!/^[!-~]+$/.test(token)) throw new Refusal("BITBUCKET_TOKEN holds a character that no token has. Copy it again.");
  return email ? `Basic ${Buffer.from(`${email}:${token}`).toString("base64")}` : `Bearer ${token}`;
}

export class BitbucketApi {
  readonly #base: URL;
  readonly #authorization: string;

  /** `base` is Bitbucket's own API, or a proxy on this machine. */
  constructor(base: string) {
    const url = URL.canParse(base) ? new URL(base.endsWith("/") ? base : `${base}/`) : null;
    const local = url !== null && /^https?:$/.test(url.protocol) && LOOPBACK.includes(url.hostname);
    if (url === null || !local && url.href !== `${BITBUCKET_API}/`) {
      throw new Refusal(`the API's address must be ${BITBUCKET_API} or on this machine, not "${base}".`);
    }
    this.#base = url;
    this.#authorization = authorization();
  }

  /** `path` is relative to the base, or a link that Bitbucket gave. */
  async request<S extends v.GenericSchema>(
    schema: S,
    path: string,
    method: string = "GET",
    body?: object,
  ): Promise<v.InferOutput<S>> {
    const url = URL.canParse(path, this.#base.href) ? new URL(path, this.#base) : null;
    if (url?.origin !== this.#base.origin) {
      throw new Refusal(`Bitbucket's answer links outside ${this.#base.origin}. The token is not sent there.`);
    }
    let response: Response, text: string;
    try {
      response = await fetch(url, {
        method,
        headers: { authorization: this.#authorization, "content-type": "application/json" },
        body: body && JSON.stringify(body),
        redirect: "manual",
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      text = await response.text();
    } catch (error) {
      throw new Refusal(`cannot reach ${url.origin}: ${messageOf(error)}`);
    }
    if (!response.ok) throw new StatusRefusal(response.status, `${method} ${url.pathname}`);
    return validateJson(schema, text, "Bitbucket's answer");
  }

  list<S extends v.GenericSchema>(item: S, path: string): Promise<v.InferOutput<S>[]> {
    const Page = v.object({ values: v.array(item), next: v.nullish(v.string(), null) });
    return allPages(path, (page) => this.request(Page, page));
  }
}

const REMOTE = /^(?:\w+:\/\/)?(?:[^@/]+@)?(?:altssh\.)?bitbucket\.org(?::\d+\/|[:/])(\w[\w.-]*\/\w[\w.-]*)\/?$/i;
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
