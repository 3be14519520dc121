// Whether two rules ask for the same thing, or for opposites. In doubt they are unrelated: that costs one more proposal.
import { shared, terms, words } from "../cases/draft/words.ts";
import { wordSet } from "../base/prose/words.ts";

/** What a rule is about, as stems. Those in neither `wanted` nor `unwanted` only say where it applies. */
export interface Gist {
  all: Set<string>;
  wanted: Set<string>;
  unwanted: Set<string>;
}

const NEGATIONS = wordSet("not no never avoid stop nicht nie niemals kein keine keinen ne");
const ALTERNATIVES = wordSet("instead rather statt anstatt");
const EXCEPTIONS = wordSet("without unless until ohne sans");
const SETTINGS = wordSet("in for when whenever while if during");
const FILLER = wordSet("immer toujours pas jamais");
/** One of these in place of another makes another rule, however much else is the same. */
const DECISIVE = /^(?:\d+|befor|after)$/;

/** The share of all their terms that two rules must have in common: when one only adds to the other, and otherwise. */
const LEAST_WHEN_GROWN = 0.6;
const LEAST_WHEN_REWORDED = 0.7;

function readClause(clause: readonly string[], gist: Gist): void {
  const prefers = clause.includes("prefer");
  // "Never commit without tests" asks for tests, and does not forbid commits.
  const conditional = clause.some((word) => NEGATIONS.has(word)) && clause.some((word) => EXCEPTIONS.has(word));
  let side: Set<string> | null = gist.wanted;
  for (const word of clause) {
    if (NEGATIONS.has(word)) side = conditional ? null : gist.unwanted;
    else if (EXCEPTIONS.has(word)) side = conditional ? gist.wanted : gist.unwanted;
    else if (ALTERNATIVES.has(word) || (prefers && word === "over")) side = gist.unwanted;
    else if (SETTINGS.has(word)) side = null;
    else if (!FILLER.has(word)) {
      for (const term of terms([word])) {
        gist.all.add(term);
        side?.add(term);
      }
    }
  }
}

export function gistOf(text: string): Gist {
  const gist: Gist = { all: new Set(), wanted: new Set(), unwanted: new Set() };
  for (const clause of text.split(/[,;:.!?](?:\s|$)|[()\n]|\bbut\b/)) readClause(words(clause), gist);
  // "Use git switch, not git checkout" takes no side on git.
  for (const term of gist.wanted) if (gist.unwanted.delete(term)) gist.wanted.delete(term);
  return gist;
}

export function relate(a: Gist, b: Gist): "same" | "opposite" | null {
  const both = shared(a.all, b.all);
  const grown = both === Math.min(a.all.size, b.all.size);
  if (both === 0 || both < (grown ? LEAST_WHEN_GROWN : LEAST_WHEN_REWORDED) * (a.all.size + b.all.size - both)) {
    return null;
  }
  const hasOwnDecisive = (one: Gist, other: Gist): boolean =>
    [...one.all].some((term) => DECISIVE.test(term) && !other.all.has(term));
  if (hasOwnDecisive(a, b) && hasOwnDecisive(b, a)) return null;
  if (shared(a.wanted, b.unwanted) + shared(a.unwanted, b.wanted) > 0) return "opposite";
  // "Use tabs in ..." and "Use spaces in ..." share only their setting.
  return grown || shared(a.wanted, b.wanted) + shared(a.unwanted, b.unwanted) > 0 ? "same" : null;
}
