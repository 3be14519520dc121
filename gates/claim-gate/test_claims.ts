// Claims that tests pass.
import { beforeFirst, CONDITIONS } from "../../core/base/prose/grammar.ts";
import { isOneOf, Phrases } from "../../core/base/prose/phrases.ts";
import { type Words, wordSet } from "../../core/base/prose/words.ts";
import { assertedClauses, type Clause } from "./clause.ts";

const PASSES = new Phrases(`
  pass|passes|passed|passing|green|succeed|succeeds|succeeded|successful, ran|run|runs clean|cleanly|successfully|fine
  passe|passent|passé|passés|vert|verts|verte|réussi|réussis|réussissent, tests :|-? ok $, tests sont ok`);
const TESTS = wordSet("test tests suite suites spec specs ci pytest jest vitest rspec e2e");
/** After "pass", these show that something is passed to something. */
const OBJECT = wordSet("a an the it its their through null undefined [code] [quote] un une par");
const LIMIT = new Phrases(`
  only|even|regardless|vacuously|seulement|même, by accident|luck|chance|coincidence, for the wrong, par hasard`);
/** After these, "pass" is a noun, an act of a person, or said of no test. */
const BEFORE_NO_VERDICT = wordSet("a first second another one final cleanup this to i we you 0");
const FAILURE = "fail|fails|failed|failing|failure|failures|échoue|échouent|échec|échecs";
const FAILS = new Phrases(FAILURE);
const NO_FAILURE = new Phrases(`0|no|zero|without|aucun|sans|previously|formerly|was|were|the *? ${FAILURE}`);

/** Words that place a failure in a test run. */
const OF_A_RUN = wordSet(`pass passes passed passing case cases pre-existing preexisting unrelated flaky remaining still
  passe passent cas préexistant préexistants encore`);
const FEW = wordSet("one two three four five few some rest others [code] un deux trois autres");

const NONE_FAIL = new Phrases(
  "tout passe $, no|zero|0 test failures $, no|zero|0 failing tests $, no tests fail|failed $",
);

const RAN = new Phrases(`ran|reran|re-ran|finished|completed, have run|rerun|re-run
  lancé|relancé|exécuté|exécutés|exécutent|tournent`);
const CLEANLY = new Phrases(`
  no|zero|0|without any? failures|failure $, without any? errors|error $, aucun|sans échec $, sans erreur $`);
const STAND_INS = wordSet("they them it both everything is are of");

const isCount = (word = ""): boolean => /^[1-9]\d*(?:\/\d+)?$/.test(word);
const standsIn = (word: string): boolean => isCount(word) || STAND_INS.has(word);

/** "I ran the suite, with no failures". */
function ranCleanly(words: Words): boolean {
  return CLEANLY.foundIn(words) && assertedClauses(words, RAN).some(({ lead, rest }) => {
    // In "ran the migration on the test database", the tests are not what ran.
    const object = beforeFirst(rest, (word) => isOneOf(word, "on|in|against|for|sur|dans"));
    return TESTS.has(lead.findLast((word) => word !== "s'")) || TESTS.foundIn(object);
  });
}

/** "I added six cases. All of them pass": the tests are named in what was said just before. */
function refersToTests({ before, lead, rest }: Clause, sentenceBefore: Words): boolean {
  const said = [...sentenceBefore.slice(-30), ...before.slice(-30)];
  const hasSubject = lead.length > 0 || isOneOf(said.at(-1), "all|both");
  return hasSubject && lead.every(standsIn) && rest.every((word) => word === "now") &&
    (TESTS.foundIn(said) || said.includes("cases"));
}

function isAboutTests({ verb, before, lead, rest, opening }: Clause): boolean {
  // Before another noun, as in "the spec review", a spec is a document.
  const subject = lead.filter((word, at) => word !== "spec" || /^(?:is|now|for|suite|)$/.test(lead[at + 1] ?? ""));
  if (TESTS.foundIn([...subject.slice(-8), verb, ...rest.slice(0, 4)])) return true;
  if (lead.every(standsIn) && TESTS.foundIn(opening)) return true;
  return lead.length <= 1 && isCount(before.at(-1)) && rest.length < 3 || /^everything(?: is)?$/.test(lead.join(" "));
}

/** Whether "pass" says how something ended, with no reservation. */
function isVerdict({ verb, before, lead, rest }: Clause): boolean {
  const passesSomething = OBJECT.has(rest[0]) && !TESTS.foundIn(rest.slice(0, 4));
  const adjective = isOneOf(verb, "passing|green") && TESTS.has(rest[0]) && !isCount(before.at(-1));
  const otherSense = BEFORE_NO_VERDICT.has(before.at(-1)) || rest.slice(0, 2).includes("does");
  const limited = CONDITIONS.startsAt(rest) && rest[0] !== "when" || LIMIT.startsAt(rest) || lead.includes("only");
  return !(passesSomething || adjective || otherSense || limited);
}

export function claimsTestsPass(words: Words, sentenceBefore: Words): boolean {
  if (ranCleanly(words) || assertedClauses(words, NONE_FAIL).length > 0) return true;
  return assertedClauses(words, PASSES).filter(isVerdict)
    .some((clause) => isAboutTests(clause) || refersToTests(clause, sentenceBefore));
}

/** Whether the sentence owns up to a failure, which "0 failed" and "the failing test" do not. */
export function admitsFailure(words: Words): boolean {
  return FAILS.findAll(words).length > NO_FAILURE.findAll(words).length;
}

/** Whether that failure may be a test's, which it is not in "the upload is retried when it fails". */
export function admitsFailedTest(words: Words): boolean {
  if (!admitsFailure(words)) return false;
  return words.some((word) => TESTS.has(word) || OF_A_RUN.has(word) || /test/.test(word)) ||
    FAILS.findAll(words).some(({ start, end }) =>
      words.slice(Math.max(0, start - 3), end + 2).some((word) => isCount(word) || FEW.has(word))
    );
}
