// The one check for secrets, which text passes on its way into a file that git may commit.
import { Refusal } from "../errors.ts";
import { redact } from "../redact.ts";
import { findSecrets, hideSecrets } from "../secrets.ts";
import { excerpt } from "../text.ts";
import { checkoutAt } from "../git/checkout.ts";
import { gitOutput } from "../git/run.ts";
import { isIgnored, isInState, isLocalName } from "./private.ts";

/** A shorter value may be a common word, so git must have its whole line. */
const DISTINCTIVE = 16;

/** Those of the texts that git tracks. Our own records do not count: a leak into them excuses no second one. */
function tracked(path: string, texts: readonly string[], except: readonly string[]): Set<string> {
  const top = checkoutAt(path)?.top;
  if (top === undefined) return new Set();
  // In a file, since every user of the machine can read a command line.
  const patterns = Deno.makeTempFileSync();
  try {
    Deno.writeTextFileSync(patterns, texts.filter((text) => text !== "" && !text.includes("\n")).join("\n") || "\0");
    const skipped = [":(exclude,glob)**/.trimwrit/**", ...except.map((file) => `:(exclude,literal)${file}`)];
    const found = gitOutput(top, ["grep", "--cached", "-FIh", "--no-color", "-f", patterns, "--", ".", ...skipped]);
    return new Set(texts.filter((text) => text !== "" && found?.includes(text)));
  } finally {
    Deno.removeSync(patterns);
  }
}

/** The text as the file at `path` may hold it: with no secret but those that git tracks already, outside `except`. */
export function withoutSecrets(path: string, text: string, except: readonly string[] = []): string {
  const secrets = new Set(findSecrets(text));
  if (secrets.size === 0) return text;
  const lines = text.split(/[\r\n]+/).map((line) => line.trim());
  const proofs = new Map([...secrets].map((secret) => [
    secret,
    secret.length >= DISTINCTIVE ? [secret] : lines.filter((line) => line.includes(secret)),
  ]));
  const known = tracked(path, [...proofs.values()].flat(), except);
  return hideSecrets(text, (secret) => {
    const proof = proofs.get(secret) ?? [];
    return proof.length > 0 && proof.every((each) => known.has(each));
  });
}

/** For a rule, a case or a guard, which would mean something else with a part taken out. `what` names it. */
export function refuseSecrets(path: string, text: string, what: string): void {
  const safe = withoutSecrets(path, text);
  if (safe === text || isLocalName(path) || isInState(path) || isIgnored(path)) return;
  const typed = new Set(text.split("\n"));
  const line = safe.split("\n").find((line) => !typed.has(line)) ?? "";
  throw new Refusal(
    `${what} holds a secret, which git would commit: ${excerpt(line, 200)}\n` +
      "Name the variable that holds it, or use a made-up value with EXAMPLE in it.",
  );
}

/** Fields by which other things are found. */
const NAMES = new Set(["id", "uid", "ref", "rule", "target", "evals", "case", "cases", "trigger_in", "claude"]);

/** A record with every text of it passed through `change`. */
export function mapTexts<T>(value: T, change: (text: string) => string): T {
  return JSON.parse(JSON.stringify(value), (key, each) => {
    if (typeof each !== "string" || NAMES.has(key)) return each;
    // The id of a conversation may well look random.
    return key === "session" ? redact(each) : change(each);
  });
}
