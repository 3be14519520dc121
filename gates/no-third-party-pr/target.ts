/** Where a pull request would be opened. */
export interface Target {
  /** In lower case. Null when it cannot be worked out. */
  repository: { host: string; owner: string } | null;
  /** The repository as it was written or, when there is none, what is missing. */
  text: string;
  /** How it was found: follows "from". */
  from: string;
}

export const GITHUB = "github.com";

const NAME = /^[\w.-]+$/;

export function unresolved(text: string, from: string): Target {
  return { repository: null, text, from };
}

/** Reads `owner/repo`, `host/owner/repo`, a URL or `user@host:owner/repo`. Only the name may be a variable. */
export function targetOf(text: string, from: string, defaultHost: string = GITHUB): Target {
  const url = /^[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/(.*)/i.exec(text) ??
    /^(?:[^/@]*@)?([^/:]+):\/?(.*)/.exec(text);
  const parts = (url?.[2] ?? text).split("/").filter(Boolean);
  const host = url?.[1] ?? (parts.length === 3 ? parts.shift()! : defaultHost);
  const [owner = "", name] = parts;
  if (!NAME.test(host) || !NAME.test(owner) || !name || parts.includes("..")) return unresolved(text, from);
  // A remote's URL can hold a token, so only these parts are ever shown.
  const shown = `${host}/${owner}/${name.replace(/\.git$/, "")}`;
  return { repository: { host: host.toLowerCase(), owner: owner.toLowerCase() }, text: shown, from };
}

/** The target of a POST to this URL or API path. Null when it is not the endpoint that opens pull requests. */
export function endpointTarget(endpoint: string, defaultHost: string): Target | null {
  const path = endpoint.split(/[?#]/, 1)[0]!.replace(/\/$/, "");
  if (!path.endsWith("/pulls")) return null;
  const parts = path.replace(/^https?:\/\//i, "").split("/").slice(0, -1);
  const at = parts.findIndex((part) => part === "repos" || part === "repositories");
  if (at < 0) return /[$`{]/.test(path) ? unresolved(path, "the endpoint") : null;
  const repository = parts.slice(at + 1);
  // Such as a folder named pulls under /contents.
  if (repository.length > 2 && repository.every((part) => NAME.test(part) && part !== "..")) return null;
  const host = (at > 0 && parts[0]!.split("@").at(-1)!.replace(/:\d+$/, "")) || defaultHost;
  return targetOf(repository.join("/"), "the endpoint", host);
}

/** The mutation names its repository by an opaque id. */
export function graphqlTargets(text: string): Target[] {
  return /\bcreatePullRequest\s*\(/.test(text) ? [unresolved("a repository id", "a GraphQL createPullRequest")] : [];
}
