// Where the client keeps what belongs to the user, and what its variables mean.
import { join } from "@std/path";
import type { Project } from "../../base/git/project.ts";
import { homeDir, userPath } from "../../base/store/paths.ts";

/** The folder of the user's own harness and login. It may not exist. */
export function claudeConfigDir(): string {
  return userPath(Deno.cwd(), Deno.env.get("CLAUDE_CONFIG_DIR") || join(homeDir(), ".claude"));
}

const LONGEST_SLUG = 200;

function slugOf(dir: string): string {
  const slug = dir.replace(/[^A-Za-z0-9]/g, "-");
  if (slug.length <= LONGEST_SLUG) return slug;
  let hash = 0;
  for (let at = 0; at < dir.length; at++) hash = Math.imul(hash, 31) + dir.charCodeAt(at) | 0;
  return `${slug.slice(0, LONGEST_SLUG)}-${Math.abs(hash).toString(36)}`;
}

/** Where the client keeps the transcripts and auto-memory of a folder. Two folders may have the same one. */
export function projectFolder(dir: string): string {
  return join(claudeConfigDir(), "projects", slugOf(dir));
}

/** It may not exist. Worktrees and subfolders share the main checkout's. */
export function autoMemoryFolder(project: Project): string {
  return join(projectFolder(project.dir), "memory");
}

/** Variables that say who the user is and how to reach the API: credentials, providers, proxies and certificates. */
const LOGIN_PREFIXES = [
  ...["ANTHROPIC_", "AWS_", "AZURE_", "GOOGLE_", "GCLOUD_", "CLOUDSDK_", "CLOUD_ML_", "VERTEX_", "API_TIMEOUT_MS"],
  ...["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS", "NODE_TLS_", "SSL_CERT_"],
  // A user's privacy choices hold for our runs too.
  ...["DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING", "DISABLE_PROMPT_CACHING", "DO_NOT_TRACK"],
  ...[
    ...["OAUTH_", "CUSTOM_OAUTH_", "API_KEY_", "CLIENT_CERT", "CLIENT_KEY", "CERT_STORE", "CUSTOM_HEADERS_"],
    ...["USE_BEDROCK", "USE_VERTEX", "USE_FOUNDRY", "USE_MANTLE", "USE_GATEWAY", "USE_ANTHROPIC_", "AWS_", "GOOGLE_"],
    ...["HTTP_PROXY", "HTTPS_PROXY", "PROXY_", "ENABLE_PROXY_", "FEDERATION_", "ORGANIZATION_UUID", "SPEND_"],
    ...["ATTRIBUTION_HEADER", "DISABLE_EXPERIMENTAL_BETAS", "DISABLE_NONESSENTIAL_TRAFFIC", "MANAGED_SETTINGS_PATH"],
    // On Windows the client may not start without it.
    "GIT_BASH_PATH",
  ].map((name) => `CLAUDE_CODE_${name}`),
];

/** Variables that change what a session loads or how it thinks, or that tie it to the session or repository around us. */
const SESSION_PREFIXES = [
  ...["CLAUDECODE", "AI_AGENT", "MAX_THINKING_TOKENS", "DISABLE_INTERLEAVED_THINKING", "ENABLE_TOOL_SEARCH"],
  ...["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "SLASH_COMMAND_TOOL_CHAR_BUDGET"],
  ...[
    ...["CODE_", "EFFORT", "PID", "ENV_FILE", "PROJECT_DIR", "PLUGIN_", "SKILL_DIR", "SESSION_", "JOB_DIR"],
    ...["AGENT_SDK_", "AUTOCOMPACT_", "COWORK_", "MEMORY_", "DEV_MODS_"],
  ].map((name) => `CLAUDE_${name}`),
];

/** Whether the variable is part of a login. */
export function isLoginVariable(name: string): boolean {
  const upper = name.toUpperCase();
  return LOGIN_PREFIXES.some((prefix) => upper.startsWith(prefix)) || /^CLAUDE_CODE_SKIP_\w*(AUTH|CHECK)$/.test(upper);
}

/** Whether the variable shapes a request, as a gateway or a cloud provider may require. */
export function isGatewayVariable(name: string): boolean {
  return /^(CLAUDE_CODE_)?(MAX_\w+_TOKENS|EXTRA_(BODY|METADATA)|DISABLE_(\w*THINKING|1M_CONTEXT))$/.test(name);
}

/** Whether a repository may set the variable without trust: it names a model, sets a limit or keeps data back. */
export function isHarmless(name: string): boolean {
  return /^(ANTHROPIC_\w*MODEL|API_TIMEOUT_MS|DO_NOT_TRACK|(CLAUDE_CODE_)?(DISABLE_\w+|MAX_\w+_TOKENS))$/.test(name);
}

/** Whether the variable would steer the client. It has hundreds of switches, so they go by prefix. */
export function steersSession(name: string): boolean {
  return SESSION_PREFIXES.some((prefix) => name.startsWith(prefix));
}
