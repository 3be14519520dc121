// GitHub through `gh`, which holds the login and knows which remote and host are meant.
import * as v from "valibot";
import { Refusal } from "../../../base/errors.ts";
import { redact } from "../../../base/redact.ts";
import { excerpt } from "../../../base/text.ts";
import { validateJson } from "../../../base/validate.ts";
import { type ProcessOptions, type ProcessResult, runProcess } from "../../../base/process/spawn.ts";
import { allPages, Identified, PAGE_SIZE, type PullRequest, TIMEOUT_MS } from "./forge.ts";

const ADDRESS = /^https:\/\/([^/]+)\/([\w.-]+\/[\w.-]+)\/pull\/(\d+)$/;
const View = v.object({ url: v.pipe(v.string(), v.regex(ADDRESS, "not the address of a pull request")) });
const Comment = v.object({ id: v.number(), body: v.nullish(v.string(), ""), user: v.nullish(Identified) });

/** A remote's address as gh's `[HOST/]OWNER/REPO`, without any login in it. */
function repositoryAt(address: string): string {
  const [, host, name] = /^(?:[\w+]+:\/\/)?(?:[^/@]+@)?([\w.-]+)(?::\d+)?[:/]\/?([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/
    .exec(address.trim()) ?? [];
  if (!host || !name) throw new Refusal("that remote is not a repository on GitHub or Bitbucket. Name another.");
  // An alias from the ssh config names no host, so gh takes its default one.
  return /^[^.]+$|^ssh\.github\.com$|^github\.com-/.test(host) ? name : `${host}/${name}`;
}

async function gh(args: string[], options: ProcessOptions): Promise<ProcessResult> {
  const env = {
    ...Deno.env.toObject(),
    ...options.env,
    GH_PROMPT_DISABLED: "1",
    GH_FORCE_TTY: "",
    CLICOLOR_FORCE: "0",
  };
  try {
    return await runProcess(["gh", ...args], { ...options, env, timeoutMs: TIMEOUT_MS });
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new Refusal("gh was not found. Install the GitHub CLI, and run gh auth login.");
  }
}

function answer<S extends v.GenericSchema>(
  schema: S,
  { ending, code, stdout, stderr }: ProcessResult,
): v.InferOutput<S> {
  if (ending !== "exit") throw new Refusal(`gh gave no answer in ${TIMEOUT_MS / 1000} seconds. Try again.`);
  if (code !== 0) throw new Refusal(`gh failed: ${excerpt(redact(stderr), 400)}`);
  return validateJson(schema, stdout, "the answer of gh");
}

/** The pull request with this number, else that of the current branch, in the repository at `address` if given. */
export async function githubPullRequest(
  cwd: string,
  number: number | null,
  address: string | null,
): Promise<PullRequest> {
  const named = address === null ? null : repositoryAt(address);
  const which = number === null ? [] : [`${number}`, ...named ? ["--repo", named] : []];
  // gh takes --repo only with a number, and the variable also for the current branch.
  const view = await gh(["pr", "view", ...which, "--json", "url"], { cwd, env: named ? { GH_REPO: named } : {} });
  const { url } = answer(View, view);
  const [, host = "", repository, id] = ADDRESS.exec(url)!;
  const api = (args: string[], stdin?: string): Promise<ProcessResult> =>
    gh(["api", "--hostname", host, ...args], { cwd, stdin });
  const list = <S extends v.GenericSchema>(path: string, item: S): Promise<v.InferOutput<S>[]> =>
    allPages(1, async (page) => {
      const result = await api([`repos/${repository}/${path}?per_page=${PAGE_SIZE}&page=${page}`]);
      const values = answer(v.array(item), result);
      return { values, next: values.length < PAGE_SIZE ? null : page + 1 };
    });
  return {
    url,
    commits: async () => (await list(`pulls/${id}/commits`, v.object({ sha: v.string() }))).map(({ sha }) => sha),
    comments: async () =>
      (await list(`issues/${id}/comments`, Comment))
        .map(({ id, body, user }) => ({ id, body, author: user ? `${user.id}` : null })),
    async viewer(): Promise<string | null> {
      const result = await api(["user"]);
      return result.stderr.includes("not accessible by integration") ? null : `${answer(Identified, result).id}`;
    },
    async write(comment, body): Promise<number> {
      const [method, path] = comment === null ? ["POST", `${id}/comments`] : ["PATCH", `comments/${comment}`];
      const args = [`repos/${repository}/issues/${path}`, "--method", method, "--input", "-"];
      return answer(Identified, await api(args, JSON.stringify({ body }))).id;
    },
  };
}
