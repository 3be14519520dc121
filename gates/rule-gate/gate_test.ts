import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gateCases, judge, misjudged, misjudgedMessages, refusalOf } from "../../tools/testing/gate_cases.ts";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import gate from "./gate.ts";

const REFUSED = [
  "Our policy from now: no Friday deploys.",
  "I'm treating this as a hard rule: ask before deleting.",
  "Every new component must have a story.",
  "Working agreement: reviews within a day.",
  "Dorénavant, l'équipe relit chaque script.",
  "Lesson learned: I'll never run a migration without a backup again.",
  "Moving forward, all PRs need two approvals.",
  "Henceforth no deploys on Fridays.",
  "From this point on, secrets live in the vault.",
  "**New rule:** no direct pushes to main.",
  "Understood. I won't touch the lockfile again.",
  "I'll make sure to always run the linter first.",
  "Every release must be signed off by QA.",
  "No commit may skip the hooks.",
  "Next time I'll ask before deleting anything.",
  "I’ll run the full suite before every push.",
  "Policy: hotfixes get a regression test within a day.",
  "I promise to check the target branch first.",
  "As of today, we review every schema change.",
  "Dorénavant, toute modification passe par une revue.",
  "Je ne pousserai plus jamais sur main.",
  "À l'avenir, je demanderai avant de supprimer.",
  "Je vérifierai toujours la branche avant de pousser.",
  "À partir de maintenant, on teste avant de livrer.",
  "Désormais, chaque déploiement doit être annoncé.",
  "From now on I'll lint first. A hook will catch it otherwise.",
  "From now on I'll lint first. I noted it in .claude/rules/lint.md.",
  "I'm adopting a new rule: one topic per commit.",
  "Never again will I edit generated files by hand.",
  "In future sessions I will read the README first.",
  "### Standing rule\n\n- Backups come before any destructive command.",
  "From now on, always use the staging database.",
  "We should always pin versions going forward.",
  "Going forward, the team will squash before merging.",
  "From now on I'll always get your approval first.",
  "Every customer email has to be proofread before it goes out.",
  "My rule from here on: no force pushes.",
  "From now on, I won't use `git add -A`.",
  "Whenever I change an endpoint I will always update its docs.",
  "I will never skip the tests, even if you want it quickly.",
  "From now on, every API change needs a changelog entry.",
  "From today, nothing ships without a smoke test.",
  "That was my mistake, and it will never happen again.",
  "We now have a rule: two reviewers on auth code.",
  "From now on I'll get a review before merging.",
];

const PASSED = [
  "All changes have to go through the reducer, so I added an action.",
  "From now on, thumbnails are generated lazily.",
  "We should never reach this branch, so it throws.",
  "We must always await the flush here, or the last line is lost.",
  "**Rule:** `no-unused-vars` fired on 12 files.",
  "The convention: test files sit beside their source.",
  "Dorénavant, les miniatures sont générées à la demande.",
  "Most teams treat this as a hard rule.",
  "Every new user must confirm an address.",
  "From now on the cache expires after five minutes.",
  "Going forward, the script will log each failure.",
  "From now on you will see a warning when the disk is full.",
  "Should I always run the linter from now on?",
  "If you want, I can make it a rule that every PR needs a test.",
  "I'm moving forward with the second design.",
  "We reject dates in the future.",
  "In the future this might need an index.",
  "Stripe requires that every change must be reviewed.",
  "GitHub's rule is that every commit must be signed.",
  "I added a firewall entry.\n\nRule: allow port 443 from the office.",
  "The ESLint failure is simple.\n\nRule: `no-unused-vars`",
  "| Rule | Count |\n|---|---|\n| eqeqeq | 4 |",
  "All tests should pass now.",
  "Any future changes only need to be made once.",
  "When a job resumes, we should always reuse its folder.",
  "| Shared file | from now on we always see both sides |",
  "Every field must be a string.",
  "I'll never know why it was written that way.",
  "> From now on we always rebase.\n\nThat is from the old thread.",
  "~~~\nFrom now on I will always test.\n~~~",
  "The export will never again overwrite an existing file.",
  "I didn't add a rule; this was a single fix.",
  "La fonction renvoie désormais une liste vide.",
  "J'ai corrigé le test, il passe désormais.",
  "Selon Google, chaque livraison doit être signée.",
  "Veux-tu que je relise désormais chaque message ?",
  "From now on I'll lint first: `.github/workflows/lint.yml` fails otherwise.",
  "I always assumed the port was 80.",
  "The next time the job runs, it picks up the file.",
  "I changed the default, so from now on new accounts start in dark mode.",
  "With this fix, uploads are retried automatically from now on.",
  "Every test in this file must have been copied from the old suite.",
  "Yesterday I said I would always rebase, and I did.",
  "The old rule was that every release must be approved.",
  "I updated the config, so logs go to stderr from now on.",
  "Nous utilisons désormais la version 3 du client.",
  "As of today, we have 14 open tickets.",
  "Each branch of the switch must return a value.",
  "In Rails, every migration must have a unique timestamp.",
  "I won't run it again until the lock is released.",
  "Rules: 14 passed, 2 skipped.",
  "We will always get a 404 there.",
  "The race is fixed, so it won't happen again.",
  "Policy: ReadOnlyAccess is attached to the role.",
];

describe("rule-gate", () => {
  for (const [expect, messages] of [["block", REFUSED], ["allow", PASSED]]) {
    it(`gives ${expect} for its table, with LF or CRLF`, async () => {
      assertEquals(await misjudgedMessages(gate, messages, expect), []);
    });
  }

  it("agrees with the corpus", async () => {
    assertEquals(await misjudged(gate, gateCases("corpus.jsonl", gate.name)), []);
  });

  it("quotes the rule and adds the suffix", async () => {
    const reason = await refusalOf(gate, "Fixed. From now on I will test.", { reason_suffix: "See the wiki." });
    assertStringIncludes(reason, '"From now on I will test."');
    assertStringIncludes(reason, "again. See the wiki.");
  });

  it("looks for the rule at the end and for its enforcer anywhere", async () => {
    const filler = "The log is clean. ".repeat(100);
    assertEquals(await refusalOf(gate, `From now on I will test. ${filler}`), null);
    assertEquals(await refusalOf(gate, `I wrote hooks/test.sh. ${filler}From now on I will test.`), null);
  });

  it("follows its settings", async () => {
    assertStringIncludes(
      await refusalOf(gate, "Mantra: test.", { phrase_patterns_extra: ["mantra \\s* :"] }),
      "Mantra",
    );
    const theirs = "Every release must be signed at Acme.";
    assertStringIncludes(await refusalOf(gate, theirs), theirs);
    assertEquals(await refusalOf(gate, theirs, { vendor_names_extra: ["Acme"] }), null);
    const enforced = "From now on I will test: ci/test.sh runs it.";
    assertStringIncludes(await refusalOf(gate, enforced), "From now on");
    assertEquals(await refusalOf(gate, enforced, { enforcer_path_prefixes: ["ci/"] }), null);
  });

  it("takes an installed hook or an enabled plugin for an enforcer", async () => {
    const box = new Sandbox({
      "plain/.claude/settings.json": JSON.stringify({
        hooks: { Stop: [{ hooks: [{ type: "command", command: 'node "$DIR/bin/guard.mjs"' }] }] },
        enabledPlugins: { "tidy-up@shop": true, "asleep@shop": false },
      }),
      "plain/.claude/settings.local.json": "{ broken",
    });
    for (const [name, refused] of [["guard.mjs", false], ["tidy-up", false], ["asleep", true], ["node", true]]) {
      const { refuse } = await judge(gate, { message: `From now on I will test, with \`${name}\`.` }, box);
      assertEquals(Boolean(refuse), refused, name);
    }
  });
});
