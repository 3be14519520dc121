// What it takes to carry the user's login and model to a client that starts somewhere else.
import { DELIMITER, isAbsolute, join } from "@std/path";
import * as v from "valibot";
import { messageOf, Refusal } from "../../../base/errors.ts";
import { byUsualNames } from "../../../base/platform.ts";
import { readText } from "../../../base/store/files.ts";
import { statOf } from "../../../base/store/paths.ts";
import { validate } from "../../../base/validate.ts";

export type Variables = Record<string, string>;

export function withKeys<T>(record: Record<string, T>, keep: (name: string) => boolean): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter(([name]) => keep(name)));
}

/** The client is not confined, so it must not find a program that the run wrote. */
export function absolutePathOf({ PATH }: Variables): Variables {
  return PATH ? { PATH: PATH.split(DELIMITER).filter(isAbsolute).join(DELIMITER) } : {};
}

/** Our environment, less what `steers` the client or ties it to the repository around us. */
export function inherited(steers: (name: string) => boolean): Variables {
  const isOfGit = (name: string): boolean => /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)$/.test(name);
  const env = withKeys(byUsualNames(Deno.env.toObject()), (name) => !steers(name) && !isOfGit(name));
  return { ...env, ...absolutePathOf(env) };
}

/** Refuses a broken file, since a login without it might be the wrong one. */
export function settingsAt<S extends v.GenericSchema>(
  path: string,
  parse: (text: string) => unknown,
  schema: S,
): v.InferOutput<S> {
  try {
    return validate(schema, parse(readText(path) ?? ""), "bad value");
  } catch (error) {
    throw new Refusal(`${path} cannot be read: ${messageOf(error)}`);
  }
}

/** Links those of `names` that exist. A copy would lose a token that the client renews. */
export function linkInto(folder: string, from: string, names: readonly string[]): void {
  Deno.mkdirSync(folder, { recursive: true });
  for (const name of names) if (statOf(join(from, name))) Deno.symlinkSync(join(from, name), join(folder, name));
}

/** For a `Payer`. The rest of a URL may hold a secret. */
export function gatewayAt(url: string | undefined): string | null {
  const host = url && URL.canParse(url) && new URL(url).host;
  return host ? `the gateway ${host}` : null;
}

/** Refuses anything but a full model id. A gateway's routes are named by their owners, so any one word may be one. */
export function checkModelId(id: string, flag: string, isAlias: boolean, example: string): void {
  if (!isAlias && /^[^\s\p{C}-][^\s\p{C}]{0,2047}$/u.test(id)) return;
  const cause = isAlias
    ? "is an alias, which moves to a new model without notice, so runs of different models would be counted together"
    : "is not a model id";
  throw new Refusal(`${flag} ${JSON.stringify(id)} ${cause}. Give a full id, such as ${example}.`);
}
