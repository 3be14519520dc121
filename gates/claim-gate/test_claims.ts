// Claims that tests pass.
import { CONDITIONS } from "../../core/base/prose/grammar.ts";
import { isOneOf, Phrases } from "../../core/base/prose/phrases.ts";
import { type Words, wordSet } from "../../core/base/prose/words.ts";
import { assertsAny, type Clause, clauseAround, isAsserted } from "./clause.ts";

const PASSES = new Phrases(`
  pass|passes|passed|passing|green|succeed|succeeds|succeeded|successful, ran|run|runs clean|cleanly|successfully|fine
  passe|passent|passé|passés|vert|verts|verte|réussi|réussis|réussissent, tests :|-? ok $, tests sont ok`);
const TESTS = wordSet("test tests suite suites spec specs ci pytest jest vitest rspec e2e");
/** After "pass", these show that something is passed to something. */
const OBJECT = wordSet("a an the it its their through null undefined [code] [quote] un une par");
const LIMIT = new Phrases(`
  only|even|regardless|vacuously|seulement|même, by accident|luck|chance|coincidence, for the wrong, par hasard`);
const NOUN_PASS = /^(?:a|first|second|another|one|final|cleanup|this|to)$/;
const FAILURE = "fail|fails|failed|failing|failure|failures|échoue|échouent|échec|échecs";
const FAILS = new Phrases(FAILURE);
const NO_FAILURE = new Phrases(`
  0|no|zero|without|aucun|sans|previously|formerly|was|were|the *? ${FAILURE}`);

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

/** "I ran the suite, with no failures". */
function ranCleanly(words: Words): boolean {
  return CLEANLY.foundIn(words) && RAN.findAll(words).some((span) => {
    const clause = clauseAround(words, span);
    // In "ran the migration on the test database", the tests are not what ran.
    const place = clause.rest.findIndex((word) => isOneOf(word, "on|in|against|for|sur|dans"));
    const what = [
      ...clause.lead.filter((word) => word !== "s'").slice(-1),
      ...clause.rest.slice(0, place === -1 ? undefined : place),
    ];
    return what.some((word) => TESTS.has(word)) && isAsserted(clause);
  });
}

/** "I added six cases. All of them pass": the tests are named in what was `said` just before. */
function refersToTests({ lead, rest }: Clause, said: Words): boolean {
  const hasSubject = lead.length > 0 || isOneOf(said.at(-1), "all|both");
  const standsIn = hasSubject && lead.every((word) => isCount(word) || STAND_INS.has(word));
  return standsIn && rest.every((word) => word === "now") && said.some((word) => TESTS.has(word) || word === "cases");
}

function isAboutTests({ lead, rest, opening }: Clause, previous = ""): boolean {
  // Before another noun, as in "the spec review", a spec is a document.
  const subject = lead.filter((word, at) => word !== "spec" || /^(?:is|now|for|suite|)$/.test(lead[at + 1] ?? ""));
  if (subject.slice(-8).some((word) => TESTS.has(word)) || rest.slice(0, 4).some((word) => TESTS.has(word))) {
    return true;
  }
  const bare = lead.every((word) => isCount(word) || STAND_INS.has(word));
  if (bare && opening.some((word) => TESTS.has(word))) return true;
  return lead.length <= 1 && isCount(previous) && rest.length < 3 || /^everything(?: is)?$/.test(lead.join(" "));
}

export function claimsTestsPass(words: Words, sentenceBefore: Words): boolean {
  if (ranCleanly(words) || assertsAny(words, NONE_FAIL)) return true;
  return PASSES.findAll(words).some((span) => {
    const clause = clauseAround(words, span);
    const { lead, rest } = clause;
    const previous = words[span.start - 1];
    const passesSomething = OBJECT.has(rest[0] ?? "") && !rest.slice(0, 4).some((word) => TESTS.has(word));
    const adjective = isOneOf(words[span.start], "passing|green") && TESTS.has(rest[0] ?? "") &&
      !isCount(previous);
    const notAVerdict = isOneOf(previous, "i|we|you") || rest.slice(0, 2).includes("does");
    if (passesSomething || adjective || notAVerdict || NOUN_PASS.test(previous ?? "") || previous === "0") return false;
    if (CONDITIONS.startsAt(rest) && rest[0] !== "when" || LIMIT.startsAt(rest) || lead.includes("only")) return false;
    const named = words[span.start] === "tests" || isAboutTests(clause, previous);
    const said = [...sentenceBefore.slice(-30), ...words.slice(Math.max(0, span.start - 30), span.start)];
    return (named || refersToTests(clause, said)) && isAsserted(clause);
  });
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
