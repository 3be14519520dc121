import { isEnglishOrFrench } from "../../core/base/prose/language.ts";
import { excerpt } from "../../core/base/text.ts";
import { compilePatterns, type Matcher } from "../../core/base/linear_pattern.ts";
import { isQuestion, ownSentences } from "../../core/base/prose/sentences.ts";
import { Phrases } from "../../core/base/prose/phrases.ts";
import { answerCheck } from "../kit/answer_check.ts";
import type { Check, GateContext, Result } from "../kit/gate.ts";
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
  const orders = ownSentences(prompt).map(({ text, words }) => extra(text) === null ? orderIn(words) : "go on");
  const order = orders.findLast((order) => order !== null);
  if (order === undefined) return {};
  return { update: () => order === "go on" ? { target: excerpt(prompt, 160) } : undefined };
}

/** `Should I wire it up, or leave it as it is?` asks for a decision, where `go on, or stop here?` only puts off. */
function offersChoice(sentence: string): boolean {
  return isQuestion(sentence) && /, (?:or|ou) /.test(sentence) && !/\b(?:stop|pause|wait|arrête|review)/.test(sentence);
}

function promiseIn(answer: string, extra: Matcher): string | undefined {
  for (const { text, words } of ownSentences(answer, WINDOW).reverse()) {
    if (extra(text) !== null || isPromise(words) && isEnglishOrFrench(text) && !offersChoice(text)) return text;
    if (FINISHED.startsAt(words)) return undefined;
  }
}

async function faultIn(answer: string, { config, state }: GateContext<Config, State>): Promise<string | null> {
  const armed = state();
  const promise = promiseIn(answer, await compilePatterns(config.promise_patterns_extra, { verbose: true }));
  if (!armed || promise === undefined) return null;
  return `The answer ends by putting off the rest: "${excerpt(promise, 160)}"\n` +
    `The user asked you not to stop: "${armed.target}"\n` +
    "Nothing runs once your turn ends. Do the next part now, or delegate it and wait for the result. " +
    "If something really blocks you, say what, with no promise.";
}

const checkAnswer = answerCheck({ class: "promise_ending", door: "stop_promise_gate", separator: "\n" }, faultIn);

const check: Check<Config, State> = (event, context) =>
  event.name === "prompt" ? readPrompt(event.typedPrompt ?? "", context.config) : checkAnswer(event, context);

export default check;
