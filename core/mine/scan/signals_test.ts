import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { areAlike, fingerprintOf, scorePrompt, THRESHOLD } from "./signals.ts";

const CALM = { answered: true, repeat: false, denial: false, interrupt: false, edited: false };
const isCandidate = (text, around = {}) => scorePrompt(text, { ...CALM, ...around }).score >= THRESHOLD;

const CORRECTIONS = [
  "I already told you the fixtures are generated.",
  "why did you bump the lock file",
  "DONT TOUCH THE MIGRATIONS",
  "please don\u2019t add comments to every line",
  "No, the other branch.",
  "nope",
  "From now on run the linter first.",
  "That's not the file I meant.",
  "the build is still failing",
  "You forgot the changelog.",
  "We use pnpm here.",
  "Did you even run it?",
  "Revert that.",
  "Use the logger instead, not print.",
  "Warum hast du die Tests gelöscht?",
  "Das ist falsch.",
  "Benutze bitte keine globalen Variablen.",
  "Ab jetzt alles auf Deutsch.",
  "Ich habe dir doch gesagt, dass das bleibt.",
  "Je t'ai déjà dit de garder ce fichier.",
  "je t'ai deja dit de garder ce fichier",
  "Ne touche pas aux migrations.",
  "Non, l'autre branche.",
  "Désormais, lance les tests avant.",
  "Ça ne marche toujours pas.",
];

const OTHERS = [
  "Add a retry to the upload client.",
  "commit and push",
  "Never mind, carry on with the parser.",
  "No problem, take the second option.",
  "Don't worry about the docs.",
  "Why is the sky map slow to load?",
  'Change the banner to "Never share your password".',
  "Explain this:\n```\n// don't do this, it is wrong\n```",
  "Show an error when the user types the wrong code.",
  "Füge einen Test für den Export hinzu.",
  "Ajoute un bouton pour exporter.",
];

describe("scorePrompt", () => {
  it("takes corrections in three languages", () => assertEquals(CORRECTIONS.filter((text) => !isCandidate(text)), []));
  it("leaves requests", () => assertEquals(OTHERS.filter((text) => isCandidate(text, { edited: true })), []));

  it("reads a short negated statement as a contradiction, and a question or a condition as none", () => {
    const stated = ["use pnpm not npm", "youre not in that repo", "push nicht auf main", "touche pas au lock"];
    const others = ["is it not cached?", "return 404 if it does not exist", "geht das oder nicht", "je sais pas"];
    assertEquals([...stated, ...others].filter((text) => isCandidate(text)), stated);
  });

  // Model-written and model-labelled: `+de` is a correction in German, `-de` another prompt.
  for (const [file, fewest, most] of [["tuning.txt", 99, 5], ["held_out.txt", 43, 2]]) {
    it(`finds ${fewest} corrections in ${file}, with ${most} other prompts`, () => {
      const taken = Deno.readTextFileSync(new URL(`testdata/${file}`, import.meta.url)).trim().split("\n")
        .filter((line) => isCandidate(line.slice(4), { edited: true }));
      const { "+": found, "-": mistaken = [] } = Object.groupBy(taken, (line) => line[0]);
      assert(found.length >= fewest && mistaken.length <= most, `${found.length} found, with: ${mistaken}`);
    });
  }

  it("takes any words after a denial or an interrupt, but no bare go-ahead", () => {
    for (const around of [{ denial: true }, { interrupt: true }]) {
      assert(isCandidate("the staging one", around));
      assert(!isCandidate("ok, go ahead", around));
    }
  });

  it("takes a mere observation only when it follows an edit", () => {
    assert(isCandidate("That check was there on purpose.", { edited: true }));
    assert(!isCandidate("That check was there on purpose."));
  });

  it("reads a bug report that opens a session as no correction, and a rule as one", () => {
    assert(!isCandidate("The total is wrong on the invoice page.", { answered: false }));
    assert(isCandidate("Never push to main.", { answered: false }));
  });
});

describe("areAlike", () => {
  const alike = (a, b) => areAlike(fingerprintOf(a), fingerprintOf(b));
  it("needs half of the words, and four of them", () => {
    assert(alike("Keep helper functions below their callers", "again: keep the helper functions below callers!"));
    assert(!alike("Keep helper functions below their callers", "Keep release notes short and plain"));
    assert(!alike("commit and push", "commit and push"));
  });
});
