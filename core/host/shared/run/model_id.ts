import { Refusal } from "../../../base/errors.ts";

/** Refuses anything but a full model id. A gateway's routes are named by their owners, so any one word may be one. */
export function checkModelId(id: string, flag: string, isAlias: boolean, example: string): void {
  if (!isAlias && /^[^\s\p{C}-][^\s\p{C}]{0,2047}$/u.test(id)) return;
  const cause = isAlias
    ? "is an alias, which moves to a new model without notice, so runs of different models would be counted together"
    : "is not a model id";
  throw new Refusal(`${flag} ${JSON.stringify(id)} ${cause}. Give a full id, such as ${example}.`);
}
