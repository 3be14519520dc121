// The login, provider and model of the user's own Codex, carried to a client with another home folder.
import { join } from "@std/path";
import { stringify } from "smol-toml";
import * as v from "valibot";
import { attempt, Refusal } from "../../../base/errors.ts";
import { readText } from "../../../base/store/files.ts";
import { homeDir } from "../../../base/store/paths.ts";
import { excerpt } from "../../../base/text.ts";
import type { Payer } from "../../client.ts";
import { Loader } from "../../shared/harness/loader.ts";
import { gatewayAt, inherited, linkInto, settingsAt, type Variables } from "../../shared/run/login.ts";
import type { Place } from "../../shared/run/place.ts";
import { codexConfigDir, steersSession } from "../environment.ts";
import { loadConfig, parseConfig, trustedConfigs, userConfigFile } from "../settings.ts";

const text = v.optional(v.string());
const kept = v.optional(v.unknown());

/** No part of the login is taken from a project, since that could run a program or move a credential. */
const Choices = v.object({ model: text });
const Carried = v.object({
  ...Choices.entries,
  model_provider: text,
  model_providers: v.optional(v.record(v.string(), v.looseObject({ base_url: text, env_key: text }))),
  openai_base_url: text,
  cli_auth_credentials_store: text,
  ...{ chatgpt_base_url: kept, forced_login_method: kept, forced_chatgpt_workspace_id: kept, oss_provider: kept },
  ...{ model_catalog_json: kept, model_context_window: kept, analytics: kept, feedback: kept, otel: kept },
});
const Config = v.object({ ...Carried.entries, projects: kept });

/** Cloud logins, and the version managers through which the client may be started. */
const NEEDED_AT_HOME = [".aws", ".azure", ".config", ".local", ".asdf", ".tool-versions", ".volta"];

export interface Login {
  config: v.InferOutput<typeof Carried> & { project_doc_max_bytes: number; project_doc_fallback_filenames: string[] };
  env: Variables;
}

export function readLogin(rootDir: string): Login {
  const loader = new Loader(rootDir);
  const { projects, ...config } = settingsAt(userConfigFile(), parseConfig, Config);
  for (const path of trustedConfigs({ projects }, loader.dir)) {
    Object.assign(config, settingsAt(path, parseConfig, Choices));
  }
  const { limit, names } = loadConfig(loader);
  const loading = { project_doc_max_bytes: limit, project_doc_fallback_filenames: names.slice(2) };
  return { config: { ...config, ...loading }, env: inherited(steersSession) };
}

/** Refuses a login that a client with another home folder could not use. */
function accountOf({ config, env }: Login): string {
  const provider = config.model_providers?.[config.model_provider ?? ""];
  const variable = provider?.env_key ?? (env.CODEX_API_KEY && "CODEX_API_KEY");
  if (variable) return `the API key in ${variable}`;
  if ((config.model_provider ?? "openai") !== "openai" && !provider?.requires_openai_auth) {
    return "the login that config.toml gives that provider";
  }
  const stored = attempt(() => JSON.parse(readText(join(codexConfigDir(), "auth.json")) ?? ""));
  if (stored) {
    const isPlan = stored.auth_mode ? stored.auth_mode !== "apikey" : !stored.OPENAI_API_KEY;
    return isPlan ? "your ChatGPT login" : "the API key that codex login stored";
  }
  if (!/keyring|auto/.test(config.cli_auth_credentials_store ?? "")) return "no account";
  throw new Refusal(
    "Codex keeps your login in the keyring, where an isolated run cannot find it. Set CODEX_API_KEY, or set " +
      'cli_auth_credentials_store = "file" in config.toml and run codex login.',
  );
}

export function payerOf(login: Login): Payer {
  const { model_provider: id = "openai", model_providers, openai_base_url } = login.config;
  const url = id === "openai" ? openai_base_url : model_providers?.[id]?.base_url;
  return { account: accountOf(login), provider: gatewayAt(url) ?? (id === "openai" ? "OpenAI" : excerpt(id, 100)) };
}

/** Fills the place's home folder with the login and these settings, and gives the client's environment. */
export function prepareHome({ home }: Place, { config, env }: Login, settings: object): Variables {
  const own = join(home, ".codex");
  linkInto(home, homeDir(), NEEDED_AT_HOME);
  linkInto(own, codexConfigDir(), ["auth.json", ".env"]);
  Deno.writeTextFileSync(join(own, "config.toml"), stringify({ ...config, ...settings }), { mode: 0o600 });
  return { ...env, HOME: home, USERPROFILE: home, CODEX_HOME: own };
}
