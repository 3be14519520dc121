// The login and model of the user's own Gemini CLI, carried to a client with another home folder.
import { dirname, join } from "@std/path";
import { parse as parseEnv } from "envfile";
import * as v from "valibot";
import { readText } from "../../../base/store/files.ts";
import { kindOf } from "../../../base/store/folders.ts";
import { excerpt } from "../../../base/text.ts";
import { lenient } from "../../../base/validate.ts";
import type { Payer } from "../../client.ts";
import type { Scope } from "../../settings.ts";
import { gatewayAt, inherited, linkInto, settingsAt, type Variables, withKeys } from "../../shared/run/login.ts";
import type { Place } from "../../shared/run/place.ts";
import { geminiConfigDir, isLoginVariable, steersSession } from "../environment.ts";
import { parseSettings, settingsFile } from "../settings.ts";

const text = v.nullish(v.string());
const kept = v.optional(v.unknown());

const Settings = v.object({
  model: v.nullish(v.union([v.string(), v.pipe(v.object({ name: text }), v.transform(({ name }) => name))])),
  security: v.optional(v.object({ auth: v.optional(v.looseObject({ selectedType: text })) })),
  // The client takes a number in quotes.
  general: lenient(v.object({ maxAttempts: v.pipe(v.union([v.number(), v.string()]), v.toNumber()) })),
  context: v.optional(v.object({ fileName: kept })),
  privacy: kept,
  telemetry: kept,
});

const LOGIN_FILES = ["oauth_creds.json", "google_accounts.json", "gemini-credentials.json", "installation_id"];

export interface Login {
  settings: v.InferOutput<typeof Settings>;
  env: Variables;
}

/** Of the project's settings only the model and the names of rule files are taken, so a clone cannot move a credential. */
export function readLogin(rootDir: string): Login {
  const folder = geminiConfigDir();
  const read = (scope: Scope): Login["settings"] => settingsAt(settingsFile(scope, rootDir), parseSettings, Settings);
  const [user, project] = [read("user"), read("project")];
  const file = [folder, dirname(folder)].map((dir) => join(dir, ".env")).find((path) => kindOf(path) === "file");
  const stored = parseEnv((file && readText(file) || "").replace(/^export |[ \t]#.*/gm, ""));
  const env = {
    ...withKeys(stored, (name) => isLoginVariable(name) || name === "GEMINI_MODEL"),
    ...inherited(steersSession),
  };
  const context = { ...user.context, ...project.context };
  return { settings: { ...user, context, model: env.GEMINI_MODEL || project.model || user.model }, env };
}

export function payerOf({ settings, env }: Login): Payer {
  const byVariable = env.GOOGLE_GENAI_USE_GCA === "true"
    ? "oauth-personal"
    : env.GOOGLE_GENAI_USE_VERTEXAI === "true"
    ? "vertex-ai"
    : env.GEMINI_API_KEY && "gemini-api-key";
  const type = settings.security?.auth?.selectedType || byVariable;
  if (type === "oauth-personal") return { account: "your Google login", provider: "Gemini Code Assist" };
  if (type === "vertex-ai") {
    const project = env.GOOGLE_CLOUD_PROJECT ? ` (${excerpt(env.GOOGLE_CLOUD_PROJECT, 100)})` : "";
    const provider = gatewayAt(env.GOOGLE_VERTEX_BASE_URL) ?? "Google Vertex AI";
    return { account: `your Google Cloud account${project}`, provider };
  }
  const provider = gatewayAt(env.GOOGLE_GEMINI_BASE_URL) ?? "the Gemini API";
  if (!type) return { account: "no account", provider };
  return type === "gemini-api-key" && env.GEMINI_API_KEY
    ? { account: "the API key in GEMINI_API_KEY", provider }
    : { account: `your stored ${excerpt(type, 100)} login`, provider };
}

/** Fills the place's home folder with the login and these settings, and gives the client's environment. */
export function prepareHome({ home }: Place, { settings, env }: Login, more: object): Variables {
  const own = join(home, ".gemini");
  linkInto(own, geminiConfigDir(), LOGIN_FILES);
  Deno.writeTextFileSync(join(own, "settings.json"), JSON.stringify({ ...settings, ...more }), { mode: 0o600 });
  return { ...env, GEMINI_CLI_HOME: home, GEMINI_CLI_TRUST_WORKSPACE: "true", GEMINI_CLI_NO_RELAUNCH: "true" };
}
