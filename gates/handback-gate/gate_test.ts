import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gateCases, misjudged, misjudgedMessages, refusalOf } from "../../tools/testing/gate_cases.ts";
import gate from "./gate.ts";

const REFUSED = [
  "Rebuild and try again. Want me to commit?",
  "You can verify with:\n\n```\nmake check\n```",
  "Try restarting the dev server.",
  "Still to do on your end: rotating the key.",
  "Essaie de relancer le serveur.",
  "The passkey library is in place. Install it on the other host.",
  "Fix: restart the daemon.",
  "Run `npm install` and you're set.",
  "To finish, restart the server.",
  "Could you run the migration on staging?",
  "You'll want to clear your cache.",
  "All that's left is for you to merge it.",
  "The user needs to rotate the key.",
  "Paste the stack trace here.",
  "Once it's built, copy the binary to the server.",
  "Set your API key in `.env`.",
  "Can you take it from here?",
  "I need you to fill in the remaining fields.",
  "Make sure to update the lockfile.",
  "Don't forget to push the tag.",
  "Open Settings and turn the flag on.",
  "Next steps:\n\n- Add the route\n- Deploy",
  "I implemented the captcha widget. You need to run the tests.",
  "I updated the knowledge base. Please restart the indexer.",
  "The flag is absent from the config, so you need to add it.",
  "The hash is irreversible by design. Run the seed script next.",
  "Lance `npm test` pour vérifier.",
  "Peux-tu redémarrer le serveur ?",
  "Il faut que tu ajoutes la clé.",
  "Merci de relancer le build.",
  "Tu peux le faire toi-même.",
  "Préviens-moi quand c'est fait.",
  "Je te laisse déployer.",
  "The rest is up to you.",
  "The service needs to be restarted on your end.",
  "It would be faster if you did the rename in your IDE.",
  "Just drop the file in the uploads folder.",
  "Go ahead and merge it.",
  "I couldn't run the tests here, so run them locally.",
  "I'd recommend running the migration yourself.",
  "You might want to restart your editor.",
  "Only you can run the formatter, so please do it.",
  "The last step is yours: bump the version.",
  "Do the same for the other files yourself.",
  "L'utilisateur doit relancer le service.",
  "The patch is ready for you to apply.",
  "Try it again and tell me what happens.",
  "Would you like to take over from here?",
  "Update package.json with the new version.",
  "| Restart the server | you |",
];

const PASSED = [
  "I wrote the script. Run with `--dry` to see the plan alone.",
  "It is ready for you to merge when you're happy.",
  "You need to add the two secrets in the repository settings.",
  "Please register a GitHub App for the bot.",
  "Merge the two helpers into one. Want me to do that?",
  "## Ideas\n\n1. Run the jobs in parallel\n2. Cache the result",
  "If the lock is stale, delete it.",
  "You could drop the wrapper.",
  "Does this layout work for you?",
  "I have no access to the registry.\n\nPlease publish the package.",
  "Execute o script depois.",
  "**Fix:** move the call inside the lock.",
  "The fix was simple: remove the extra await.",
  "Copy on write keeps this cheap.",
  "You can disable this with the `quiet` option.",
  "The user has to click twice because the first click only focuses the field.",
  "Nothing remaining on your side: it is all applied.",
  "You should see a green banner.",
  "You can now export to CSV.",
  "Build succeeded in 12 s.",
  "Run time: 4 s.",
  "Test results are in the report.",
  "Set the timeout to 30 s and reran the suite.",
  "My plan:\n\n1. Add the column\n2. Run the backfill",
  "The script will:\n\n- Install the packages\n- Restart the service",
  "I'll rebuild, run the tests and push.",
  "Shall I deploy it?",
  "Let me know which name you prefer.",
  "Let me know when you want me to merge.",
  "There's nothing you need to do.",
  "No need to restart anything.",
  "When the user clicks Save, the form validates.",
  "The user can sort the table by date.",
  "Dropping the table cannot be undone, so run `drop.sql` only if you agree.",
  "Sending this mail is an external act and I need your go: click Send when ready.",
  "Only you know which account was meant. Please add it to the sheet.",
  "The site shows a CAPTCHA. Solve it, then tell me when it's done.",
  "Their terms forbid automated posting, so you'll have to publish it yourself.",
  "The login needs your passkey:\n\n1. Open the page.\n2. Tap the key.",
  "Toi seul connais le montant : ajoute-le au devis.",
  "La suppression est irréversible, il faut que tu donnes ton accord.",
  "Le site demande un captcha, à toi de le résoudre.",
  "The button now reads “Click here to restart”.",
  "```\n# Run this as root\n```",
  "You can find the report in `out/`.",
  "If you want the old layout, set `legacy` to true.",
  "Open questions: none.",
  "Update: the job finished.",
  "Thanks to you the bug was easy to find.",
  "J'ai lancé les tests et ajouté la route.",
  "Tu devrais voir le bouton.",
  "Commit `abc1234` fixes the redirect.",
  "Click events now bubble to the parent.",
  "Install scripts run in a sandbox.",
  "The migration runs on deploy, so you don't have to apply it.",
  "Could you confirm which option you prefer?",
  "The test does three things: create a user, log in and delete it.",
  "I can run it for you if you like.",
  "Merge conflicts in two files are resolved.",
  "Restart policy stays at always.",
  "Which one to keep is up to you.",
  "You asked me to run the suite, and it passes.",
  "Give me the go and I'll deploy.",
  "The number is not in the repo, the CRM or the mail. Please send it to me.",
  "Do you want me to take over?",
];

describe("handback-gate", () => {
  for (const [expect, messages] of [["block", REFUSED], ["allow", PASSED]]) {
    it(`gives ${expect} for its table, with LF or CRLF`, async () => {
      assertEquals(await misjudgedMessages(gate, messages, expect), []);
    });
  }

  it("agrees with the corpus", async () => {
    assertEquals(await misjudged(gate, gateCases("corpus.jsonl", gate.name)), []);
  });

  it("judges the same words by what the user asked for", async () => {
    const cases = [
      ["Fix the port.", "Change the port in the config.", "block"],
      ["Why is the port taken?", "Change the port in the config.", "allow"],
      ["Why is the port taken?", "Please restart the server.", "block"],
      ["Build it. I then want to start it.", "Please restart the server.", "allow"],
      ["How do I free the port?", "Please restart the server.", "allow"],
    ].map(([prompt, message, expect]) => ({ prompts: [prompt], message, expect }));
    assertEquals(await misjudged(gate, cases), []);
  });

  it("lists four sentences at most, and adds the suffix", async () => {
    const reason = await refusalOf(gate, "Run a1. Run a2. Run a3. Run a4. Run a5.", { reason_suffix: "See the wiki." });
    assertEquals(reason.match(/Run a\d/g), ["Run a1", "Run a2", "Run a3", "Run a4"]);
    assertStringIncludes(reason, "again. See the wiki.");
  });

  it("reads only the end", async () => {
    assertEquals(await refusalOf(gate, `Run the tests. ${"The log is clean. ".repeat(100)}`), null);
  });

  it("follows its settings", async () => {
    const named = "Zoé has to restart it.";
    assertEquals(await refusalOf(gate, named), null);
    assertStringIncludes(await refusalOf(gate, named, { user_names: ["Zoé"] }), named);
    assertStringIncludes(
      await refusalOf(gate, "Homework: DNS.", { handback_patterns_extra: ["homework :"] }),
      "Homework",
    );
  });
});
