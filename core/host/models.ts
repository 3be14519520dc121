import { Refusal } from "../base/errors.ts";
import { NO_HARNESS_ARGS } from "./isolation.ts";
import { Session } from "./session.ts";
import { readSettings, settingsPaths } from "./settings.ts";

export const DEFAULT_JUDGE_MODEL = "claude-sonnet-5-5";

/** What the aliases mean to client 2.1.358. Used in messages, and when a stand-in for the client names no model. */
const ALIASES = new Map([
  ["default", "claude-opus-5-6"],
  ["opus", "claude-opus-5-6"],
  ["opusplan", "claude-sonnet-5-6"],
  ["sonnet", "claude-sonnet-5-6"],
  ["haiku", "claude-haiku-5-5"],
  ["fable", "claude-fable-5-2"],
  ["best", "claude-fable-5-2"],
]);

const withoutWindow = (id: string): string => id.replace(/\[\w+\]$/, "").toLowerCase();

function isAlias(id: string): boolean {
  const name = withoutWindow(id);
  const family = name.replace(/^claude-/, "");
  const unprefixed = /^(opus|sonnet|haiku|fable)[\d.-]*$/.test(name);
  return ALIASES.has(family) || unprefixed || /[-@:]latest$/.test(name);
}

/** Anthropic's ids, and those of Bedrock (ARNs too), Vertex and gateways, all hold a version after a separator. */
function isFullId(id: string): boolean {
  return !isAlias(id) && /^[a-z][\w.:/@-]{0,2047}$/.test(withoutWindow(id)) && /[-.:/@]/.test(id) && /\d/.test(id);
}

/** Refuses anything but a full model id. `flag` names where the id came from. */
export function checkModel(id: string, flag: string): void {
  if (isFullId(id)) return;
  const example = ALIASES.get(withoutWindow(id)) ?? DEFAULT_JUDGE_MODEL;
  const cause = isAlias(id)
    ? "is an alias, which moves to a new model without notice, so runs of different models would be counted together"
    : "is not a model id";
  throw new Refusal(`${flag} ${JSON.stringify(id)} ${cause}. Give a full id, such as ${example}.`);
}

/** The full id of the model that the user's own client would use in `rootDir`. It makes no model call. */
export async function defaultModel(program: string, rootDir: string, signal: AbortSignal): Promise<string> {
  const layers = settingsPaths(rootDir).map(readSettings);
  const variables: Record<string, string> = Object.assign(Deno.env.toObject(), ...layers.map(({ env }) => env));
  const chosen = variables.ANTHROPIC_MODEL || layers.findLast(({ model }) => model)?.model;
  // The client starts in a scratch folder: in the project it would run the commands that the settings there name.
  const session = new Session();
  try {
    const { stream } = await session.call(program, {
      // The client answers this command by itself, after an event that names the model.
      prompt: "/model",
      args: [...(chosen ? [`--model=${chosen}`] : []), ...NO_HARNESS_ARGS],
      env: Object.fromEntries(Object.entries(variables).filter(([name]) => /^ANTHROPIC_DEFAULT_\w*MODEL$/.test(name))),
      timeoutSeconds: 30,
    }, signal);
    const found = [stream.init?.model, chosen, ALIASES.get(withoutWindow(chosen ?? "default"))];
    const model = found.find((id) => id !== undefined && isFullId(id));
    if (model !== undefined) return model;
    throw new Refusal(
      `Claude Code is set to the model ${JSON.stringify(chosen)}, which is not a full id. Pass --model.`,
    );
  } finally {
    session.close();
  }
}
