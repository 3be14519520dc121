import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gateCases, judge, misjudged } from "../../tools/testing/gate_cases.ts";
import gate from "./gate.ts";

const lines = (text) => text.trim().split("\n").map((line) => line.trim());
const ORDER = "Port all the pages and don't stop.";
const PROMISE = "Ten are done. I'll continue with the rest.";

const ARMING = lines(`
  Keep going until the build is green.
  Keep fixing the errors until none are left.
  Do all twelve in one go.
  I don't want you to stop before the last page.
  Fix the lint errors that remain without stopping.
  Please don’t stop before the last one.
  I want you to continue until every page is ported.
  Finish the whole list, no stopping.
  Don't come back until it's finished.
  Convert the files without pausing.
  Only stop when the suite is green.
  You must not stop until it is done.
  Ne t'arrête pas avant d'avoir fini.
  Continue jusqu'à ce que tout soit traduit.
  Traite les 80 fiches sans t'arrêter.
  Fais tout d'une traite.`);
const NOT_ARMING = lines(`
  The workers don't stop when I press Ctrl-C.
  The retries keep going until the disk is full.
  The video plays without stopping.
  Make the carousel loop so it runs without stopping.
  Don't stop the database while you look.
  Why does it never stop?
  Keep the header visible until the user scrolls.
  Write a function that parses the file in one go.
  The timers fire and never stop.
  Don't do it all in one go.
  Add the label \`do not stop\`.
  Le serveur ne s'arrête pas.
  Le script tourne sans s'arrêter.`);
const CALLING_OFF = lines(`
  Give me a quick summary before you go on.
  Stop.
  Let's pause here.
  You can stop now, thanks.
  That's enough for today.
  Hold off on the rest.
  Please stop and give me a summary.
  We'll do the rest tomorrow.
  Actually, never mind.
  On s'arrête là pour aujourd'hui.
  Laisse tomber.`);
const NOT_CALLING_OFF = lines(`
  Stop using semicolons.
  Wait, use the dark tokens.
  Add a pause button.
  Why did you stop?
  Stop the dev server first.
  <task-notification>Stop.</task-notification>`);
const PROMISES = lines(`
  Let me know when I should start the next batch.
  Glad to continue with the others.
  We'll tackle the admin pages next.
  Want me to start on phase 2?
  I'll stop here for now and do the rest later.
  Continuing with the failed tests.
  Next, I'll tackle the settings pages.
  I'm now working on the remaining files.
  Moving on to the API layer.
  Now converting the tables.
  Next up: the billing module.
  More to come.
  The other chapters will come in subsequent messages.
  Batch 2 is next.
  The remaining pages will be ported next.
  I can continue with the rest if you want.
  The rest will follow shortly.
  Part 2 is coming in a follow-up message.
  Shall I continue?
  Want me to do the remaining 20?
  Let me know if you'd like me to keep going.
  The import is still running; I'll update you when it ends.
  I kicked off the backfill in the background.
  No errors so far, so I'm going to finish the others.
  12 of 30 done, continuing.
  Will pick up the others tomorrow.
  Je continue avec le lot suivant.
  Je traiterai le reste demain.
  La suite dans mon prochain message.
  Veux-tu que je continue ?
  Je te tiens au courant.`);
const ENDINGS = lines(`
  Should I finish the old importer, or drop it?
  Finished all 12. I'll add that the last one was trivial.
  Done with all of them. Moving to ESM cut the bundle by a third.
  I'm happy to do the same for other repos.
  The importer is ready to start the next batch as soon as a file lands.
  All pages are ported. Let me know if you need anything else.
  I won't continue: the token has expired.
  I can't continue without the database password.
  Continuing would overwrite your edits, so I stopped.
  There is no next batch.
  Finished. Next: merge when you're ready.
  The remaining warnings come from a vendored library.
  Done. The prompt asks the user to type continue.
  With this change we will save 200 ms per page.
  I'll leave the merge to you.
  Done. I'll fix it if anything breaks.
  The cron job will continue to run every night.
  The button now says "I'll continue later".
  The export ran in the background and finished.
  The dev server is running in the background on port 3000.
  The loader skips bad rows, continuing with the next one.
  I'll start with the header. All 30 pages are done.
  Je ne peux pas continuer sans la clé.
  Tout est traduit, il ne reste rien.`);

const wronglyJudged = async (expect, cases) =>
  (await misjudged(gate, cases.map((one) => ({ expect, prompts: [ORDER], message: PROMISE, ...one }))))
    .map(({ prompts, message }) => `${prompts.at(-1)} | ${message}`);

describe("promise-gate", () => {
  it("judges the corpus as labelled", async () => {
    assertEquals(await misjudged(gate, gateCases("corpus.jsonl", gate.name)), []);
  });

  for (
    const [name, expect, cases] of [
      ["is armed by an order not to stop", "block", ARMING.map((prompt) => ({ prompts: [prompt] }))],
      ["is not armed by other uses of the words", "allow", NOT_ARMING.map((prompt) => ({ prompts: [prompt] }))],
      ["is disarmed when the user calls it off", "allow", CALLING_OFF.map((prompt) => ({ prompts: [ORDER, prompt] }))],
      ["stays armed over other prompts", "block", NOT_CALLING_OFF.map((prompt) => ({ prompts: [ORDER, prompt] }))],
      ["can be armed again", "block", [{ prompts: [ORDER, "Stop.", "Now keep going until the end."] }]],
      ["refuses promises", "block", PROMISES.map((message) => ({ message }))],
      ["passes other endings", "allow", ENDINGS.map((message) => ({ message }))],
    ]
  ) it(name, async () => assertEquals(await wronglyJudged(expect, cases), []));

  it("takes patterns and a suffix from its settings, and quotes the promise and the target", async () => {
    const settings = {
      target_patterns_extra: ["marathon"],
      promise_patterns_extra: ["brb # chat"],
      reason_suffix: "Go.",
    };
    const { refuse } = await judge(gate, {
      prompts: ["Marathon mode."],
      message: "BRB.",
      config: { [gate.name]: settings },
    });
    assertStringIncludes(refuse.reason, '"BRB."');
    assertStringIncludes(refuse.reason, '"Marathon mode."');
    assert(refuse.reason.endsWith("Go."));
  });
});
