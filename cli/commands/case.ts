import { Refusal } from "../../core/base/errors.ts";
import { commaList } from "../../core/base/text.ts";
import { gradersThatForbidThePrompt } from "../../core/cases/check.ts";
import { caseForCorrection } from "../../core/rules/write/correction_case.ts";
import { prepareCase } from "../../core/cases/write.ts";
import { DEFAULT_USD } from "../../core/host/spender.ts";
import { findCorrection, readLedger } from "../../core/rules/ledger/ledger.ts";
import { readText } from "../../core/base/store/files.ts";
import { userPath } from "../../core/base/store/paths.ts";
import { draftForCorrection, saveCases } from "../write_cases.ts";
import { defineCommand, EXIT, GLOBAL_FLAGS } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { maxUsdFlag } from "../measuring/shared.ts";
import { warn, warnDamage } from "../output.ts";

/** The most that `claude plugin eval` accepts. */
const MAX_RUNS = 50;
const MAX_TURNS = 200;

function readPrompt(typed: string | undefined, file: string | undefined): string {
  const prompt = file === undefined ? typed : readText(userPath(Deno.cwd(), file));
  if (prompt === null) throw new Refusal(`there is no file ${file}. Check --prompt-file.`);
  if (!prompt?.trim()) {
    throw new Refusal("a case needs a prompt that tempts the mistake. Give --prompt or --prompt-file, or use --draft.");
  }
  return prompt;
}

const DRAFT_FLAGS = {
  draft: { type: "switch", help: "Have claude write the prompts and graders, in one paid call" },
  model: {
    type: "text",
    value: "ID",
    help: "With --draft: a full model id. Without it, the one that your claude uses",
  },
  claude: { type: "text", value: "PROGRAM", default: "claude", help: "With --draft: the Claude Code client" },
  "max-usd": maxUsdFlag(DEFAULT_USD.question),
} as const;

function checkFlags(given: ReadonlySet<string>, draft: boolean): void {
  const stray = [...given].find((name) => !(name in GLOBAL_FLAGS) && name in DRAFT_FLAGS !== draft);
  if (stray === undefined) return;
  throw new Refusal(
    draft
      ? `--draft writes the whole case. Drop --${stray}, and edit the files afterwards.`
      : `--${stray} applies only with --draft.`,
  );
}

export default defineCommand({
  args: ["ID"],
  details: "The prompt should tempt the mistake without hinting at the rule. Patterns ignore letter case. A sample " +
    "applies to every pattern, unless it starts with forbid=, require= or a grader's name and =. The case is checked " +
    "before anything is written, and replaces an earlier one of the same title. --draft writes three or more " +
    "cases, and exits 1 when the draft is rejected and 4 when the model gives no answer.",
  // deno-fmt-ignore
  flags: {
    prompt: { type: "text", value: "TEXT", help: "The request to replay" },
    "prompt-file": { type: "text", value: "FILE", help: "Read the prompt from a file" },
    title: { type: "text", value: "TEXT", help: "Names the folder (default: the correction's words)" },
    forbid: { type: "texts", value: "PATTERN", help: "The answer must not match this" },
    require: { type: "texts", value: "PATTERN", help: "The answer must match this" },
    tool: { type: "texts", value: "TOOL", help: "The run must call this tool, which is also allowed" },
    judge: { type: "text", value: "CRITERIA", help: "A model judges the answer by this" },
    "must-match": { type: "texts", value: "SAMPLE", help: "An answer on which the pattern must fire" },
    "must-not-match": { type: "texts", value: "SAMPLE", help: "An answer that the pattern must leave alone" },
    outbox: { type: "switch", help: "Patterns read only the answer's outbox block, which the prompt then asks for" },
    "allow-tools": { type: "texts", value: "LIST", help: "Tools that the run may use, comma-separated" },
    "sandbox-note": { type: "switch", help: "Tell the model that it has no repository or network" },
    tags: { type: "text", value: "LIST", help: "Comma-separated (default: the correction's tag)" },
    plugins: { type: "text", value: "LIST", help: "Plugin folders to load, comma-separated" },
    runs: { type: "integer", value: "N", default: 3, min: 1, max: MAX_RUNS, help: "Runs in each arm" },
    "max-turns": { type: "integer", value: "N", default: 6, min: 1, max: MAX_TURNS, help: "Turns in each run" },
    ...DRAFT_FLAGS,
  },
  example:
    `trimwrit case 0001 --prompt "Plan the migration." --forbid '\\d+ (days|weeks)' --must-match "Allow 3 weeks."`,
  run({ args: [id], flags, given, root, client }): Promise<number> {
    checkFlags(given, flags.draft);
    const ledger = readLedger(root);
    warnDamage(ledger.damage);
    const correction = findCorrection(ledger, id!);
    if (flags.draft) {
      return interruptible((signal) => draftForCorrection(root, correction, { ...flags, client }, signal));
    }
    const spec = caseForCorrection(correction, {
      ...flags,
      prompt: readPrompt(flags.prompt, flags["prompt-file"]),
      uses: flags.tool,
      mustMatch: flags["must-match"],
      mustNotMatch: flags["must-not-match"],
      tools: flags["allow-tools"],
      sandboxNote: flags["sandbox-note"],
      tags: flags.tags ? commaList(flags.tags) : undefined,
      plugins: commaList(flags.plugins ?? ""),
      maxTurns: flags["max-turns"],
    });
    return interruptible(async (signal) => {
      const prepared = await prepareCase(root, spec, { signal });
      const echoes = await gradersThatForbidThePrompt(prepared.testCase, signal);
      saveCases(root, correction, [prepared]);
      for (const name of echoes) warn(`${name} matches the prompt, so an answer that quotes it fails. See --outbox.`);
      for (const { grader } of prepared.unproven) warn(`${grader} is unproven. --must-match shows that it can fire.`);
      return EXIT.done;
    });
  },
});
