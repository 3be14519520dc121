import { excerpt } from "../../core/base/text.ts";
import { compilePatterns } from "../../core/base/linear_pattern.ts";
import { cleanProse } from "../../core/base/prose/clean.ts";
import { isReadable } from "../../core/base/prose/language.ts";
import { Phrases } from "../../core/base/prose/phrases.ts";
import { isQuestion, sentencesOf, tailOf } from "../../core/base/prose/sentences.ts";
import { wordsOf } from "../../core/base/prose/words.ts";
import type { Check, Result } from "../kit/gate.ts";
import { orderIn } from "./stop_orders.ts";
import { isPromise } from "./promises.ts";
import type { Config } from "./gate.ts";

/** Present while the session is armed. */
interface State {
  /** The start of the prompt that armed it. */
  target: string;
}

const WINDOW = 700;
/** A promise that comes before one of these has been kept. */
const FINISHED = new Phrases(`
  all ... are|is now? done|finished|complete|migrated|translated|fixed|processed|converted $, all done $
  everything is now? done|finished|complete $, nothing is? left|remains $, tout est terminé|fait|fini $`);

async function readPrompt(prompt: string, config: Config): Promise<Result<State>> {
  const extra = await compilePatterns(config.target_patterns_extra, { verbose: true });
  const orders = sentencesOf(cleanProse(prompt)).map((one) => extra(one) === null ? orderIn(wordsOf(one)) : "go on");
  const order = orders.findLast((order) => order !== null);
  if (order === undefined) return {};
  return { update: () => order === "go on" ? { target: excerpt(prompt, 160) } : undefined };
}

/** `Should I wire it up, or leave it as it is?` asks for a decision, where `go on, or stop here?` only puts off. */
function offersChoice(sentence: string): boolean {
  return isQuestion(sentence) && /, (?:or|ou) /.test(sentence) && !/\b(?:stop|pause|wait|arrête|review)/.test(sentence);
}

async function promiseIn(message: string, config: Config): Promise<string | undefined> {
  const extra = await compilePatterns(config.promise_patterns_extra, { verbose: true });
  for (const sentence of sentencesOf(tailOf(cleanProse(message), WINDOW)).reverse()) {
    const words = wordsOf(sentence);
    if (extra(sentence) !== null) return sentence;
    if (isPromise(words) && isReadable(sentence) && !offersChoice(sentence)) return sentence;
    if (FINISHED.startsAt(words)) return undefined;
  }
}

const check: Check<Config, State> = async (event, context) => {
  const { config } = context;
  if (event.name === "prompt") return readPrompt(event.typedPrompt ?? "", config);

  const state = context.state();
  if (!state) return {};
  const promise = await promiseIn(await context.message(), config);
  if (promise === undefined) return {};
  const reason = [
    `The answer ends by putting off the rest: "${excerpt(promise, 160)}"`,
    `The user asked you not to stop: "${state.target}"`,
    "Nothing runs once your turn ends. Do the next part now, or delegate it and wait for the result. " +
    "If something really blocks you, say what, with no promise. Then give the whole answer again.",
    config.reason_suffix,
  ].join("\n").trimEnd();
  return { refuse: { reason, class: "promise_ending", door: "stop_promise_gate" } };
};

export default check;
