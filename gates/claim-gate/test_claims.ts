// Claims that tests pass.
import { CONDITIONS } from "../../core/prose/grammar.ts";
import { Phrases } from "../../core/prose/phrases.ts";
import { type Words, wordSet } from "../../core/prose/words.ts";
import { type Clause, clauseAround, isAsserted } from "./clause.ts";

const PASSES = new Phrases(`
  pass|passes|passed|passing|green|succeed|succeeds|succeeded|successful, ran|run|runs clean|cleanly|successfully|fine
  passe|passent|passé|passés|vert|verts|verte|réussi|réussis|réussissent, tests ok $, tests sont ok`);
const TESTS = wordSet("test tests suite suites spec specs ci pytest jest vitest rspec e2e");
/** After "pass", these show that something is passed to something. */
const OBJECT = wordSet("a an the it its their through null undefined [code] [quote] un une par");
const LIMIT = new Phrases("only|even|regardless|vacuously|seulement|même");
const NOUN_PASS = /^(?:a|first|second|another|one|final|cleanup|this|to)$/;
const FAILURE = "fail|fails|failed|failing|failure|failures|échoue|échouent|échec|échecs";
const FAILS = new Phrases(FAILURE);
const NO_FAILURE = new Phrases(`
  0|no|zero|without|aucun|sans|previously|formerly|was|were|the *? ${FAILURE}`);

const NONE_FAIL = new Phrases(
  "tout passe $, no|zero|0 test failures $, no|zero|0 failing tests $, no tests fail|failed $",
);

const isCount = (word = ""): boolean => /^[1-9]\d*(?:\/\d+)?$/.test(word);

function isAboutTests({ lead, rest, opening }: Clause, previous = ""): boolean {
  if (lead.slice(-8).some((word) => TESTS.has(word)) || rest.slice(0, 4).some((word) => TESTS.has(word))) return true;
  const bare = lead.length === 0 ||
    lead.every((word) => isCount(word) || /^(?:they|it|everything|is|are|of)$/.test(word));
  if (bare && opening.some((word) => TESTS.has(word))) return true;
  return lead.length <= 1 && isCount(previous) && rest.length < 3 || /^everything(?: is)?$/.test(lead.join(" "));
}

export function claimsTestsPass(words: Words): boolean {
  if (NONE_FAIL.findAll(words).some((span) => isAsserted(clauseAround(words, span)))) return true;
  return PASSES.findAll(words).some((span) => {
    const clause = clauseAround(words, span);
    const { lead, rest } = clause;
    const previous = words[span.start - 1];
    const passesSomething = OBJECT.has(rest[0] ?? "") && !rest.slice(0, 4).some((word) => TESTS.has(word));
    const adjective = /^(?:passing|green)$/.test(words[span.start] ?? "") && TESTS.has(rest[0] ?? "") &&
      !isCount(previous);
    const notAVerdict = /^(?:i|we|you)$/.test(previous ?? "") || rest.slice(0, 2).includes("does");
    if (passesSomething || adjective || notAVerdict || NOUN_PASS.test(previous ?? "") || previous === "0") return false;
    if (CONDITIONS.startsAt(rest) && rest[0] !== "when" || LIMIT.startsAt(rest) || lead.includes("only")) return false;
    return (words[span.start] === "tests" || isAboutTests(clause, previous)) && isAsserted(clause);
  });
}

/** Whether the sentence owns up to a failure, which "0 failed" and "the failing test" do not. */
export function admitsFailure(words: Words): boolean {
  return FAILS.findAll(words).length > NO_FAILURE.findAll(words).length;
}
