import { sha256 } from "../../core/base/hash.ts";
import { checkoutAt } from "../../core/base/git/checkout.ts";
import { type Trustable, untrusted } from "../../core/base/trust.ts";
import { CONFIG_FILE } from "./config_files.ts";

/** The folder that trust is given for. A worktree has that of its main checkout. */
export function trustFolder(project: string): string {
  const checkout = checkoutAt(project);
  return checkout?.mainTop && !checkout.isMain ? project.replace(checkout.top, () => checkout.mainTop!) : project;
}

/** Only the guarded keys are trusted, so an edit of another key does not withdraw it. */
export function configTrustable(guarded: Record<string, unknown>): Trustable {
  const why = `sets ${Object.entries(guarded).map(([key, value]) => `${key} = ${JSON.stringify(value)}`).join(", ")}`;
  return { name: `.claude/${CONFIG_FILE}`, why, digest: sha256(why) };
}

export function isConfigTrusted(project: string, guarded: Record<string, unknown>): boolean {
  return untrusted(trustFolder(project), [configTrustable(guarded)]).length === 0;
}
