// A rule is global when it would hold in a repository that the user has never seen.
import { words } from "../cases/draft/words.ts";
import type { Rule } from "../rules/ledger/rule.ts";
import { wordSet } from "../base/prose/words.ts";

interface ScopeFacts {
  text: string;
  /** The proposer's opinion, if it gave one. */
  claimed: Rule["scope"] | null;
  /** In how many projects and sessions the user said it. */
  projects: number;
  sessions: number;
  /** The names of the user's projects. */
  names: readonly string[];
}

const LEAST_PROJECTS = 2;
const LEAST_SESSIONS = 3;

/** They look like a file or an identifier, and mean the same in every repository. */
const EVERYWHERE = wordSet(`readme.md claude.md agents.md changelog.md package.json .env .gitignore node.js next.js
  vue.js node_modules camelcase snake_case macos ios`);
const FOLDERS = wordSet("src lib app apps bin cmd pkg docs test tests scripts packages internal config dist build");
/** A project may have such a name, and a rule that uses the word is still not about it. */
const PLAIN_NAMES = wordSet("app api web code test tests docs project repo src main work tools server client config");
const FILE = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|cpp|[ch]|php|swift|sh|sql|md|txt|log|json|ya?ml|toml|ini|xml)$/;

function kindOf(token: string): string | null {
  const lower = token.toLowerCase();
  if (EVERYWHERE.has(lower)) return null;
  const parts = lower.split(/[/\\]/);
  // One slash between plain words is prose: "and/or", "CI/CD".
  const isPath = parts.length > 2 || parts.at(-1) === "" || FOLDERS.has(parts[0]!) || /[.~_]/.test(token);
  if (parts.length > 1 && /\w/.test(token) && isPath) return "a path";
  if (/^\w/.test(token) && FILE.test(lower)) return "a file";
  return /[a-z\d]_[a-z\d]/.test(lower) || /^[a-z]{2,}[A-Z][a-z]/.test(token) ? "an identifier" : null;
}

/** What ties the text to one project, such as `a path (src/app.ts)`, or null. */
export function scopeVeto(text: string, names: readonly string[]): string | null {
  for (const token of text.match(/[\w~./\\-]*[\w/]/g) ?? []) {
    const kind = kindOf(token);
    if (kind !== null) return `${kind} (${token})`;
  }
  const spaced = (value: string): string => ` ${words(value).join(" ")} `;
  const all = spaced(text);
  const name = names.find((name) =>
    name.length > 2 && !PLAIN_NAMES.has(name.toLowerCase()) && all.includes(spaced(name))
  );
  return name === undefined ? null : `a project (${name})`;
}

/** `project` is never widened. With no claim, the counts stand in for one. `veto` says why it is not global. */
export function decideScope(facts: ScopeFacts): { scope: Rule["scope"]; veto: string | null } {
  const widespread = facts.projects >= LEAST_PROJECTS || facts.sessions >= LEAST_SESSIONS;
  if (facts.claimed === "project" || (facts.claimed === null && !widespread)) return { scope: "project", veto: null };
  const veto = scopeVeto(facts.text, facts.names);
  return { scope: veto === null ? "global" : "project", veto };
}
