// What the user wanted, which decides whether the steps in an answer are a hand-back or the thing asked for.
import { isOneOf, Phrases } from "../../core/base/prose/phrases.ts";
import { isQuestion, ownSentences } from "../../core/base/prose/sentences.ts";
import { wordSet } from "../../core/base/prose/words.ts";

/** The user means to act, and asks how. */
const FOR_STEPS = new Phrases(`
  how to, how|where do|can|could|would|should|shall i|we|you|one, how|what|where i|we can|should|would|need
  what|which ... do|should|must|can i, do|should|must|can|shall i, what ... for me to, what is|are the? next|left
  give|list|what the|are|is? the? steps|instructions|command|commands, walk|guide|talk me through
  give|show|tell|send me ... steps|instructions|command|commands
  i will|can do|run|test|try|check ... myself|manually, let me do|run|test|try, i then|also|just? want|need to test|try|run|start
  comment je|on|faire|puis, dois|puis je, que faire, donne|donnez ... étapes|commande|commandes`);
const FOR_OPINION = wordSet("review explain why thoughts suggest propose plan brainstorm compare explique pourquoi");

/** Steps to follow, an answer or an opinion, or work done. */
export function wantedIn(prompts: readonly string[]): "steps" | "answer" | "work" {
  // A long prompt is mostly pasted text, with the user's own words at one end.
  const ends = prompts.map((text) => text.length > 1200 ? `${text.slice(0, 400)}\n\n${text.slice(-400)}` : text);
  const sentences = ends.flatMap((text) => ownSentences(text));
  if (sentences.some(({ words }) => FOR_STEPS.foundIn(words) || isOneOf(words[0], "should|faut"))) return "steps";
  return sentences.some(({ text, words }) => isQuestion(text) || FOR_OPINION.foundIn(words)) ? "answer" : "work";
}
