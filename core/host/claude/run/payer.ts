import * as v from "valibot";
import { excerpt } from "../../../base/text.ts";
import type { Payer } from "../../client.ts";
import { gatewayAt } from "../../shared/run/login.ts";
import { type Login, namesCredential, readLogin } from "./login.ts";
import { type Route, subcommand } from "./session.ts";

const text = v.nullish(v.pipe(v.string(), v.transform((value) => excerpt(value, 100))));
const Status = v.object({
  loggedIn: v.boolean(),
  authMethod: text,
  apiProvider: text,
  apiKeySource: text,
  email: text,
  orgName: text,
});
const Printed = v.pipe(v.string(), v.parseJson(), Status);

type AuthStatus = v.InferOutput<typeof Status>;

const CLOUDS = new Map([
  ["bedrock", { name: "Amazon Bedrock", account: "AWS", variable: "AWS_PROFILE" }],
  ["vertex", { name: "Google Vertex AI", account: "Google Cloud", variable: "ANTHROPIC_VERTEX_PROJECT_ID" }],
  ["foundry", { name: "Microsoft Foundry", account: "Azure", variable: "ANTHROPIC_FOUNDRY_RESOURCE" }],
]);

/** What the client says of the login that a call would have, or null when it does not say. It makes no model call. */
export async function authStatus(route: Route, signal: AbortSignal): Promise<AuthStatus | null> {
  const stdout = await subcommand(route, ["auth", "status", "--json"], signal);
  // A wrapper may print lines of its own first.
  const status = v.safeParse(Printed, stdout.slice(stdout.search(/^\{/m)));
  return status.success ? status.output : null;
}

function accountOf(status: AuthStatus | null, { env }: Login): string {
  if (status === null) return "an account that the client does not name";
  const { loggedIn, authMethod, apiProvider, apiKeySource, email, orgName } = status;
  const cloud = CLOUDS.get(apiProvider ?? "");
  if (cloud) {
    const which = env[cloud.variable];
    return `your ${cloud.account} account${which ? ` (${excerpt(which, 100)})` : ""}`;
  }
  if (!loggedIn) return "no account";
  if (authMethod === "claude.ai" && !apiKeySource) {
    return `the subscription of ${email ?? "your login"}${orgName ? ` (${orgName})` : ""}`;
  }
  const token = ["ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"].find((name) => env[name]);
  if (authMethod === "oauth_token" && token) return `the token in ${token}`;
  if (apiKeySource) return `the API key ${apiKeySource === "ANTHROPIC_API_KEY" ? "in" : "from"} ${apiKeySource}`;
  return `your ${authMethod ?? "stored"} login`;
}

export function payerOf(status: AuthStatus | null, login: Login): Payer {
  const id = status?.apiProvider ?? "firstParty";
  const direct = id === "firstParty";
  const url = login.env[direct ? "ANTHROPIC_BASE_URL" : `ANTHROPIC_${id.toUpperCase()}_BASE_URL`];
  const gateway = gatewayAt(url) === gatewayAt("https://api.anthropic.com") ? null : gatewayAt(url);
  const cloud = [CLOUDS.get(id)?.name ?? id, gateway].filter(Boolean).join(" through ");
  return { account: accountOf(status, login), provider: direct ? gateway || "Anthropic" : cloud };
}

/** A login is named by a variable or a setting, or stored by the client. Null when the client does not say. */
export async function loginSource(program: string, rootDir: string): Promise<"named" | "stored" | "none" | null> {
  const login = readLogin(rootDir);
  if (namesCredential(login)) return "named";
  const status = await authStatus({ program, login }, new AbortController().signal);
  return status && (status.loggedIn ? "stored" : "none");
}
