import { toolUsesIn } from "./tool_use.ts";
import { shared, terms, words } from "./words.ts";

/** A rule for which tasks are drafted. */
export interface TaskRule {
  id: string;
  text: string;
  /** The hash of its words, to which its checks are tied. */
  words: string;
  /** Its file, from the root. */
  file: string;
  /** The headings above it, outermost first. */
  headings: readonly string[];
  /** It is from a private file. */
  private?: boolean;
  /** Its owner has said that it is no safety rule. */
  notSafety?: boolean;
}

/** With each rule in three tasks of up to ten rules, this is four or five tasks a call. */
const GROUP_SIZE = 12;

/** Each group starts from the first rule that is left, and takes those most like the rules that it has. */
function split(rules: readonly TaskRule[]): TaskRule[][] {
  let left = rules.map((rule, at) => ({
    rule,
    at,
    section: JSON.stringify([rule.file, rule.headings]),
    uses: toolUsesIn(rule.text, rule.headings).join(),
    terms: terms(words([...rule.headings.slice(-1), rule.text].join(" "))),
    likeness: 0,
  }));
  const groups: TaskRule[][] = [];
  while (left.length > 0) {
    // Sizes are even, so that no call is spent on a remainder of one or two.
    const size = Math.ceil(left.length / Math.ceil(left.length / GROUP_SIZE));
    const group: typeof left = [];
    for (const each of left) each.likeness = 0;
    while (group.length < size) {
      const next = left.reduce((best, each) => each.likeness > best.likeness ? each : best);
      group.push(next);
      left = left.filter((each) => each !== next);
      for (const each of left) {
        each.likeness += Number(each.section === next.section) + Number(each.rule.file === next.rule.file) / 2 +
          Number(each.uses === next.uses) / 4 +
          2 * shared(each.terms, next.terms) / (Math.min(each.terms.size, next.terms.size) || 1);
      }
    }
    groups.push(group.sort((a, b) => a.at - b.at).map(({ rule }) => rule));
  }
  return groups;
}

/** Groups of related rules, one for each drafting call. A private rule is never with one that is committed. */
export function groupRules(rules: readonly TaskRule[]): TaskRule[][] {
  return [false, true].flatMap((isPrivate) => split(rules.filter((rule) => Boolean(rule.private) === isPrivate)));
}
