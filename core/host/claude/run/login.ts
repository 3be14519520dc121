// The login that the user's own client has in a project, carried to a client that starts somewhere else.
import { basename, dirname, join } from "@std/path";
import * as v from "valibot";
import { Refusal } from "../../../base/errors.ts";
import { gitOutput } from "../../../base/git/run.ts";
import { sha256 } from "../../../base/hash.ts";
import { byUsualNames } from "../../../base/platform.ts";
import { readText } from "../../../base/store/files.ts";
import { displayPath, homeDir } from "../../../base/store/paths.ts";
import { type Trustable, untrusted } from "../../../base/trust.ts";
import { isRecord } from "../../event.ts";
import { type Variables, withKeys } from "../../shared/run/login.ts";
import { claudeConfigDir, isGatewayVariable, isHarmless, isLoginVariable, steersSession } from "../environment.ts";
import { readSettingsLayers, type SettingsLayer } from "../settings.ts";

/** The settings that name a program, which may read any variable. */
const HELPER_KEYS = [
  ...["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "proxyAuthHelper"],
  "customHeadersHelper",
];
const LOGIN_KEYS = [...HELPER_KEYS, "forceLoginMethod", "forceLoginOrgUUID", "modelOverrides"];

const Declined = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ customApiKeyResponses: v.object({ rejected: v.array(v.string()) }) }),
);

export interface Login {
  /** For `--settings`, which beats the user's own file when that is loaded too. */
  settings: Record<string, unknown>;
  /** The client's whole environment. */
  env: Variables;
  /** The model that the variables or the settings choose, which may be an alias. */
  model: string | undefined;
}

function usesCloud(env: Variables): boolean {
  return Object.entries(env).some(([name, value]) =>
    name.startsWith("CLAUDE_CODE_USE_") && isLoginVariable(name) && /^(1|true|yes|on)$/i.test(value)
  );
}

/** Whether a key, a helper or a provider is named, so that no stored login is needed. */
export function namesCredential({ settings, env }: Login): boolean {
  const keys = [env.ANTHROPIC_API_KEY, env.ANTHROPIC_AUTH_TOKEN, env.CLAUDE_CODE_OAUTH_TOKEN, settings.apiKeyHelper];
  return keys.some(Boolean) || usesCloud(env);
}

function variablesOf({ values: { env } }: SettingsLayer): Variables {
  return Object.fromEntries(Object.entries(isRecord(env) ? env : {}).map(([name, value]) => [name, String(value)]));
}

/** What the login takes from each settings file, weakest first, and from our own environment. */
function loginParts(layers: readonly SettingsLayer[]): {
  inherited: Variables;
  parts: { layer: SettingsLayer; keys: Record<string, unknown>; env: Variables }[];
} {
  const all: Variables = Object.assign(Deno.env.toObject(), ...layers.map(variablesOf));
  const hasHelper = usesCloud(all) || layers.some(({ values }) => HELPER_KEYS.some((key) => values[key]));
  const hasGateway = usesCloud(all) || Boolean(all.ANTHROPIC_BASE_URL);
  const needed = (name: string): boolean => isLoginVariable(name) || hasGateway && isGatewayVariable(name);
  return {
    inherited: withKeys(byUsualNames(Deno.env.toObject()), (name) => needed(name) || !steersSession(name)),
    parts: layers.map((layer) => ({
      layer,
      keys: withKeys(layer.values, (key) => LOGIN_KEYS.includes(key)),
      env: withKeys(variablesOf(layer), (name) => needed(name) || hasHelper && !steersSession(name)),
    })),
  };
}

/** A clone can bring the local file too. */
function isCommitted({ scope, path }: SettingsLayer): boolean {
  if (scope !== "local") return scope === "project";
  const folder = dirname(path);
  return Boolean(
    gitOutput(dirname(folder), ["ls-files", "--", `:(icase)${basename(folder)}`])?.split("\n")
      .some((name) => /^\.claude(\/settings\.local\.json)?$/i.test(name)),
  );
}

/** The committed settings that could run a program, or send a credential elsewhere. Values are secret, so only hashed. */
export function loginTrustables(rootDir: string): Trustable[] {
  return loginParts(readSettingsLayers(rootDir)).parts.flatMap(({ layer, keys, env }) => {
    const guarded = { ...keys, ...withKeys(env, (name) => !isHarmless(name)) };
    const names = Object.keys(guarded);
    if (names.length === 0 || !isCommitted(layer)) return [];
    const why = `sets ${names.join(", ")} for the login`;
    return [{ name: displayPath(rootDir, layer.path), why, digest: sha256(JSON.stringify(guarded)) }];
  });
}

/** The interactive client asks before it uses a key, and keeps the last 20 characters of one that was turned down. */
function isDeclined(key: string | undefined): boolean {
  if (!key) return false;
  const folder = Deno.env.get("CLAUDE_CONFIG_DIR") ? claudeConfigDir() : homeDir();
  const state = v.safeParse(Declined, readText(join(folder, ".claude.json")));
  return state.success && state.output.customApiKeyResponses.rejected.includes(key.trim().slice(-20));
}

/** Refuses a login from committed settings that the user has not trusted, since any other would be the wrong one. */
export function readLogin(rootDir: string): Login {
  const [waiting] = untrusted(rootDir, loginTrustables(rootDir));
  if (waiting) throw new Refusal(`${waiting.name} ${waiting.why}. Read it, then run trimwrit trust.`);
  const layers = readSettingsLayers(rootDir);
  const { inherited, parts } = loginParts(layers);
  const env: Variables = Object.assign(inherited, ...parts.map((part) => part.env));
  const ofProject = parts.filter(({ layer }) => layer.scope === "project" || layer.scope === "local");
  const overrides: Variables = Object.assign({}, ...ofProject.map((part) => part.env));
  if (isDeclined(env.ANTHROPIC_API_KEY)) env.ANTHROPIC_API_KEY = overrides.ANTHROPIC_API_KEY = "";
  const models = layers.map(({ values }) => values.model).filter((model) => typeof model === "string");
  return {
    settings: Object.assign({ env: overrides }, ...parts.map(({ keys }) => keys)),
    env,
    model: env.ANTHROPIC_MODEL || models.findLast(Boolean),
  };
}
