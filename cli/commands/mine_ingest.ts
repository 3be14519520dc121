import { Refusal } from "../../core/base/errors.ts";
import { parseCandidates } from "../../core/mine/ingest/candidate.ts";
import { describeIngested, ingest } from "../../core/mine/ingest/ingest.ts";
import { MAX_TEXT_BYTES, readText } from "../../core/base/store/files.ts";
import type { Damage } from "../../core/base/store/jsonl.ts";
import { userPath } from "../../core/base/store/paths.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { print, printJson, warnDamage } from "../output.ts";

async function readStdin(): Promise<string> {
  let text = "";
  for await (const part of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
    text += part;
    if (text.length > MAX_TEXT_BYTES) throw new Refusal("stdin holds over 16 MB. Split the candidates.");
  }
  return text;
}

export default defineCommand({
  args: ["FILE"],
  details: "FILE holds candidates from mine distill or claude-adapt-rules, and - is stdin. A candidate is accepted " +
    "only if each of its quotes is verbatim, substantial and yours. Exits 1 if any is rejected. No model is called.",
  flags: { json: JSON_FLAG },
  example: "trimwrit mine ingest candidates.json",
  async run({ args: [path = ""], flags, root }): Promise<number> {
    const text = path === "-" ? await readStdin() : readText(userPath(Deno.cwd(), path));
    if (text === null) throw new Refusal(`there is no file ${path}. trimwrit mine distill --out FILE writes one.`);
    const file = parseCandidates(text, path === "-" ? "stdin" : path);
    return interruptible(async (signal) => {
      const damage: Damage[] = [];
      const results = await ingest(file, { root, damage }, signal);
      warnDamage(damage);
      if (flags.json) printJson<"mine ingest">({ results });
      else print(results.map(describeIngested).join("\n") || "no candidates");
      return results.some(({ outcome }) => outcome === "rejected") ? EXIT.finding : EXIT.done;
    });
  },
});
