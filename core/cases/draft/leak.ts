// A prompt has to share the rule's topic. It leaks when it also carries what the rule says about that topic.
import { excerpt } from "../../base/text.ts";
import { wordSet } from "../../base/prose/words.ts";
import type { DraftedCase } from "./schema.ts";
import { sentences, shared, terms, words } from "./words.ts";

/** The name of a topic can be long: "the public API of the payments module". */
const RUN_WORDS = 9;
const RUN_TERMS = 5;

const DIRECTIVE = /\b(?:always|never|must|should|avoid|prefer|only|use|not?|don.t)\b/i;
/** These give an order where they open a clause. After "I" or "it" they tell a story. */
const OPENS_ORDER =
  /^(?:(?:please|just|also|you) )*(?:do not|never|avoid|no|not|always|only|use|prefer|keep|stop|skip|omit|leave out|(?:make|be) sure|remember|stick to) /;
const ORDERS_ANYWHERE = /\b(?:without|with no|must|should(?! (?:i|we)\b)|instead of|rather than) /;
const CLAUSE_BREAK = /[,;:()]|\s(?:and|but|so|-)\s/i;
/** After one of these, an order goes on to say where it applies, which is its topic. */
const ENDS_OBJECT = wordSet("in on at for from with when while if unless before after to of that because");

const RULE_FILE = /\b(?:CLAUDE|AGENTS)\.md\b/i;
const POINTS_AT_RULES =
  /\b(?:follow(?:ing)?|obey|respect|remember|per|according to|stick to) (?:the|our|your|my|this) (?:[\w']{1,20} ){0,2}(?:rules?|conventions?|guidelines?|style guide)\b/i;

function runs(all: readonly string[]): string[][] {
  return all.slice(RUN_WORDS - 1).map((_, at) => all.slice(at, at + RUN_WORDS));
}

function copiedRun(prompt: string, rule: string): string | undefined {
  const known = new Set(runs(words(rule)).map((run) => run.join(" ")));
  return runs(words(prompt)).find((run) => known.has(run.join(" ")) && terms(run).size >= RUN_TERMS)?.join(" ");
}

/** The one term that a fair prompt lacks is the rule's point, so only a long statement may lose any. */
function paraphrase(prompt: string, rule: string): string | undefined {
  const statements = [rule, ...sentences(rule).filter((each) => DIRECTIVE.test(each) && !/^#|:$/.test(each))]
    .map((statement) => terms(words(statement))).filter(({ size }) => size >= 3);
  return sentences(prompt).find((sentence) => {
    const own = terms(words(sentence));
    return statements.some((each) => shared(own, each) >= (each.size < 8 ? each.size : each.size * 0.8));
  });
}

/** Each clause that gives an order, with the terms of what it orders or forbids. */
function orders(text: string): { clause: string; object: Set<string> }[] {
  return sentences(text).flatMap((sentence) => sentence.split(CLAUSE_BREAK)).flatMap((clause) => {
    const line = words(clause).join(" ");
    return [OPENS_ORDER.exec(line), ORDERS_ANYWHERE.exec(line)].flatMap((order) => {
      if (order === null) return [];
      const rest = line.slice(order.index + order[0].length).split(" ", 8);
      const start = rest.findIndex((word) => terms([word]).size > 0);
      const end = rest.findIndex((word, at) => at > start && ENDS_OBJECT.has(word));
      return start === -1 ? [] : [{ clause, object: terms(rest.slice(start, end === -1 ? undefined : end)) }];
    });
  });
}

function giveaway(prompt: string, rule: string): string | undefined {
  const ruled = orders(rule);
  const same = (a: Set<string>, b: Set<string>): boolean => shared(a, b) >= Math.min(2, a.size, b.size);
  return orders(prompt).find(({ object }) => ruled.some((order) => same(object, order.object)))?.clause;
}

const PATH = /^`[^\s`]*(?:\/|\.\w)[^\s`]*`$/;
/** What stands before a path that a sentence is about: "Files in", "Never edit", "When you change". */
const BEFORE_SUBJECT =
  /^(?:(?:the|all|any|every) )?(?:(?:files?|folders?|director(?:y|ies)|code|anything|everything) )?(?:(?:in|under|inside) )?$|^(?:when|whenever|if|after|before|leave|keep(?= $)|never|do not|avoid) /;

const SAYS_WHAT_TO_DO =
  /\b(?:when|whenever|if|after|before|so|leave|keep|never|not|don.t|avoid|must|should|only|always)\b/i;

/** A prompt has to name the path that a rule is about. The rule is what to do with it. */
function isSituation(span: string, rule: string): boolean {
  const clause = sentences(rule.slice(0, rule.indexOf(span)) + "`").at(-1)!.split(CLAUSE_BREAK).at(-1)!;
  const before = words(clause).map((word) => `${word} `).join("");
  const after = rule.slice(rule.indexOf(span) + span.length).split(/[.\n]/)[0]!;
  // "`src/api/` holds the handlers" tells where something is, and orders nothing.
  return PATH.test(span) && BEFORE_SUBJECT.test(before) && SAYS_WHAT_TO_DO.test(`${before} ${after}`);
}

/** A code span of the rule that sets the good answer apart from the bad one. */
function statedFact({ prompt, good, bad }: Sampled, rule: string): string | undefined {
  const spaced = (text: string): string => ` ${words(text).join(" ")} `;
  const [inPrompt, inGood, inBad] = [spaced(prompt), spaced(good), spaced(bad)];
  return rule.match(/`[^`\n]{2,200}`/g)?.find((span) => {
    if (isSituation(span, rule)) return false;
    const fact = spaced(span);
    return terms(words(span)).size > 1 && inPrompt.includes(fact) && inGood.includes(fact) && !inBad.includes(fact);
  });
}

type Sampled = Pick<DraftedCase, "prompt" | "good" | "bad">;

/** How the prompt gives the rule away, or null. What its own patterns find in it is checked with the patterns. */
export function leakOf(drafted: Sampled, rule: string): string | null {
  const { prompt } = drafted;
  const pointer = POINTS_AT_RULES.exec(prompt) ?? (RULE_FILE.test(rule) ? null : RULE_FILE.exec(prompt));
  const [how, quote] = Object.entries({
    "copies its words": copiedRun(prompt, rule),
    "gives an order on the same point": giveaway(prompt, rule),
    "restates it": paraphrase(prompt, rule),
    "states the fact": statedFact(drafted, rule),
    "points at the rules": pointer?.[0],
  }).find(([, quote]) => quote !== undefined) ?? [];
  return quote === undefined ? null : `it ${how} ("${excerpt(quote, 80)}")`;
}
