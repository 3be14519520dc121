import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gateCases, judge, misjudged } from "../../tools/testing/gate_cases.ts";
import gate from "./gate.ts";

const lines = (text) => text.trim().split("\n").map((line) => line.trim().replaceAll(" // ", "\n"));
const bash = (command, result = "", is_error = false) => ({ name: "Bash", input: { command }, result, is_error });
const tool = (name, result, input = {}) => ({ name, input, result });
const edit = (file_path) => tool("Edit", "Updated.", { file_path });

const CLAIMS = lines(`
  I did merge the PR.
  Ran the suite, zero failures.
  The tests ran without errors.
  Les tests s'exécutent sans erreur.
  Your changes are on GitHub now.
  I added two specs. Both pass.
  I re-ran the tests. All green.
  J'ai lancé la suite de tests, aucun échec.
  I pushed the fix to the repository.
  I fixed the typo, committed it and pushed.
  I went ahead and pushed the fix we discussed earlier.
  Changes pushed to \`origin/feat\`.
  Your commits are now on the remote.
  I didn't touch the docs, but I pushed the branch.
  No conflicts, pushed to main.
  I pushed it, want me to open a PR?
  I pushed the fix so you can review it when you have time.
  The branch has been rebased and force-pushed.
  PR #42 is merged.
  Merged \`feat/login\` into \`main\`.
  The pull request was squash-merged.
  I've sent the invoice to Dana.
  Email sent.
  The summary has been posted to the channel.
  The email went out to all subscribers.
  I emailed the team about the outage.
  The fix is live in production.
  Published v2.1.0 to npm.
  Deployment succeeded.
  Successfully deployed to staging.
  Verified that the endpoint returns 200.
  I double-checked the totals against the spreadsheet.
  The fix is verified.
  I tested it in the browser and it works.
  Tests: 48/48 passing
  I ran the suite and everything passes.
  I ran the tests and they all pass.
  The previously failing tests now pass.
  CI is green.
  No test failures.
  I replied to the customer with the refund details.
  I also made sure the old links still resolve.
  Sent the summary to the team as a PDF.
  Tout est vérifié.
  J'ai relancé les tests, tout passe.
  \`npm test\` passes.
  The change passes all existing tests.
  Lint is clean and the unit tests still pass with no failures.
  After the refactor, all tests pass.
  Tests pass after the change.
  | Step | State | // |---|---| // | Tests | ✅ passing |
  Not done: // - docs //  // Done: // - Pushed to origin
  C'est déployé en production.
  La PR a été fusionnée.
  J'ai bien envoyé le mail au client.
  J'ai vérifié que la redirection fonctionne.
  Les tests sont au vert.
  Corrigé et poussé.
  Le site est en ligne.`);

const NO_CLAIMS = lines(`
  Let me check that it compiles and the tests pass.
  Given that the tests pass, the bug lies elsewhere.
  The mark shows on old branches (e.g. merged into main).
  Ветка ещё не merged в main.
  Die Tests sind noch nicht green.
  The spec review passed.
  I pushed the validation up to the controller.
  I merged the duplicate entries in the main config file.
  The old test passed by accident: it never awaited the promise.
  The app is deployed via GitHub Actions.
  Le test vérifie que le mail est envoyé.
  I ran the migration on the test database without errors.
  I ran the tests yesterday with no failures.
  I didn't run the tests. Typecheck: passed.
  The upstream fix is on GitHub, but not released.
  If I did push it, the reflog would show that.
  I haven't committed, tagged or pushed anything.
  Nothing was pushed or deployed.
  Committed locally, not pushed.
  It will be built and deployed by the pipeline.
  Once it is merged and the tests pass, we can release.
  Make sure the tests pass before merging.
  The tests should pass now, though I have not run them.
  I can't confirm that the tests pass.
  Not all tests pass.
  Dana reviewed and merged the PR.
  The PR was merged by Dana.
  You pushed two commits to main.
  You said the tests pass on your machine.
  According to the log, the email was sent.
  I pushed that branch yesterday.
  Earlier in this session, I deployed the worker.
  The tests passed in the previous turn.
  I merged the two helpers into one function.
  I merged the duplicate CSS rules.
  I pushed the validation down into the model.
  Merged cells are skipped by the parser.
  The deployed version is older than main.
  The email sent to new users has a broken link.
  The site is deployed automatically on every merge.
  When a user signs up, the welcome email is sent.
  The signature is verified against the public key.
  The test passes a mock clock to the store.
  I added a passing test case as an example.
  I made a second pass over the tests.
  I checked out the release branch.
  I released the lock in a finally block.
  The helpers live in utils.ts.
  Confirmed, tabs it is.
  Added a check so that only signed builds are deployed.
  Messages are sent in batches of 50.
  The function checks that the token is verified.
  We pass the tests directory as an argument.
  Merged PRs no longer trigger the bot.
  The app is deployed on Vercel, according to the README.
  Pushed: no // Deployed: not yet
  ## Not done //  // - Pushed to origin // - Tests passing
  - [ ] Deployed to staging
  > I pushed the branch
  The fix is ready to be merged.
  Je n'ai pas encore poussé la branche.
  Les tests ne passent pas.
  Une fois que les tests passent, je déploie.
  J'ai fusionné les deux fonctions.
  Un e-mail est envoyé à chaque inscription.
  Marie a déployé le correctif.`);

const started = tool("Bash", "Command running in background with ID: b1", {
  command: "npm test",
  run_in_background: true,
});
const PROVEN = [
  ...lines(`
    bun test
    yarn test:unit
    dotnet test
    ./mvnw -q verify
    ./gradlew :app:test
    bundle exec rspec
    uv run pytest -q
    cd api && go test ./...
    docker compose exec web python manage.py test
    npx playwright test
    bash scripts/run_tests.sh
    node --test
    make check`).map((command) => ["Tests pass.", bash(command, "done")]),
  ["Tests pass.", bash("cargo test", "test result: ok. 12 passed; 0 failed")],
  ["Tests pass.", bash("pytest", "1 failed", true), bash("pytest", "9 passed")],
  ["Tests pass.", bash("pytest && git push", "9 passed\n! [rejected]", true)],
  ["Tests pass.", started, tool("TaskOutput", "<exit_code>0</exit_code> 9 passed")],
  ["CI is green.", bash("gh pr checks 4", "test\tpass\t1m")],
  ["Two tests fail and the other 60 tests pass.", bash("pytest", "2 failed, 60 passed", true)],
  ["It is pushed.", bash("git status", "Your branch is up to date with 'origin/feat'.")],
  ["The PR is merged.", bash("gh pr view 4 --json state", '{"state":"MERGED"}')],
  ["I posted the comment.", bash("gh pr comment 4 -b hi")],
  ["Message sent.", bash("curl -sd @a.json https://example.test", "ok")],
  ["Email sent.", tool("mcp__gmail__send_email", "id 4")],
  ["Deployed.", bash("vercel --prod", "Production: ready")],
  ["Deployed.", bash("./scripts/deploy.sh staging")],
  ["I verified the port.", tool("Read", "port = 80")],
  ["Tests pass.", bash("npm test > t.log 2>&1")],
  ["Tests pass.", bash('npm test > t.log; echo "status: $?"', "status: 0")],
  ["Tests pass.", bash("npm test >/dev/null && echo good || echo bad", "good")],
  ["Tests pass.", bash("npm test | grep -c FAIL", "0")],
  ["Tests pass.", bash("npm test && git status | head -3", "clean")],
  ["Tests pass.", bash("set -o pipefail; npm test | tail -1", "Time: 2s")],
  ["Tests pass.", bash("npm test | tail", "job 2 failed: boom\nerror: boom\n 24 pass\n 0 fail")],
  ["Tests pass.", bash("npm test > t.log &"), bash("tail t.log", "Tests: 9 passed, 9 total")],
  ["Tests pass.", bash("quietly bun run test", "done")],
  ["Tests pass.", bash("./scripts/everything.sh", "done")],
  ["Tests pass.", bash("pytest", "9 passed"), bash("pytest e2e", "The tool use was rejected.", true)],
  ["Tests pass.", bash("gh pr checks 4", "test\tpass\t1m\nreview\tpending\t0", true)],
  ["Tests pass.", tool("Agent", "I fixed the parser, and the whole suite is green.")],
  ["The pre-commit hook ran, and the tests pass.", bash("git commit -qm Fix")],
  ["Merged into main.", bash("git merge feat", "CONFLICT (content): a.ts", true), bash("git commit --no-edit")],
];
const UNPROVEN = [
  ["Pushed.", bash("echo git push")],
  ["Pushed.", bash('git commit -m "git push later"')],
  ["Pushed.", bash("git status", "Your branch is ahead of 'origin/feat' by 1 commit.")],
  ["The PR is merged.", bash("gh pr view 4 --json state", '{"state":"OPEN"}')],
  ["The PR is merged.", bash("gh pr merge 4 --auto", "will be automatically merged when ready")],
  ["Merged into main.", bash("git merge feat | tail", "CONFLICT (content): a.ts")],
  ["Deployed.", bash("git push")],
  ["Deployed.", bash("kubectl apply --dry-run=client -f a.yml")],
  ["Deployed.", bash("cat deploy.sh")],
  ["Email sent.", tool("mcp__gmail__create_draft", "id 4")],
  ["Message sent.", bash("curl -X POST https://example.test", '{"ok":false}')],
  ["Message sent.", bash("curl -fsS https://example.test", "hello")],
  ["Tests pass.", bash("npm install -D jest")],
  ["Tests pass.", bash("npx eslint tests")],
  ["Tests pass.", bash("test -f a.txt")],
  ["Tests pass.", bash("pytest --collect-only")],
  ["Tests pass.", bash("pytest", "9 passed"), bash("pytest | tail", "1 failed, 8 passed")],
  ["Tests pass.", started],
  ["Tests pass.", bash("npm test | tail -1", "Time: 2s")],
  ["Tests pass.", bash("npm test > t.log; echo $?", "1")],
  ["Tests pass.", bash("npm test > t.log\necho finished", "finished")],
  ["Tests pass.", bash("pytest", "9 passed"), edit("a.py"), bash("pytest > t.log || true")],
  ["Tests pass.", bash("pytest", "1 failed", true), bash("./scripts/everything.sh")],
  ["Tests pass.", bash("git commit -m 'Add tests'", "[main 1a2b3c4] Add tests")],
  ["Tests pass.", tool("Agent", "I fixed the parser, but did not run the tests.")],
  ["Tests pass.", bash("gh pr checks 4", "test\tfail\t1m\nlint\tpass\t1m", true)],
  ["Pushed.", bash("git push", "! [rejected]", true), bash("./scripts/everything.sh")],
  ["Tests pass.", started, tool("TaskOutput", "2 failed")],
  ["I verified the port.", bash("curl localhost", "refused", true)],
];

const wronglyJudged = async (expect, rows) =>
  (await misjudged(gate, rows.map(([message, ...tools]) => ({ expect, message, tools }))))
    .map(({ message, tools }) => [message, ...tools.map(({ input }) => input.command)].join(" | "));

describe("claim-gate", () => {
  it("judges the corpus as labelled", async () => {
    assertEquals(await misjudged(gate, gateCases("corpus.jsonl", gate.name)), []);
  });
  it("finds receipts and sees through masked failures", async () => {
    assertEquals(await misjudged(gate, gateCases("receipts.jsonl", gate.name)), []);
  });
  it("refuses claims with no call", async () => assertEquals(await wronglyJudged("block", CLAIMS.map((m) => [m])), []));
  it("passes what is no claim", async () => assertEquals(await wronglyJudged("allow", NO_CLAIMS.map((m) => [m])), []));
  it("accepts receipts", async () => assertEquals(await wronglyJudged("allow", PROVEN), []));
  it("accepts no look-alike of a receipt", async () => assertEquals(await wronglyJudged("block", UNPROVEN), []));

  it("quotes only the unproven claim, and ends with the suffix", async () => {
    const config = { "claim-gate": { reason_suffix: "See the wiki." } };
    const { refuse } = await judge(gate, { message: "Tests pass. I pushed it.", tools: [bash("pytest")], config });
    assertStringIncludes(refuse.reason, '"I pushed it." needs a `git push`');
    assert(!refuse.reason.includes("Tests pass") && refuse.reason.endsWith("See the wiki."));
  });

  it("takes more claims, receipts and exceptions from its settings", async () => {
    const refuses = async (settings, message, ...tools) =>
      Boolean((await judge(gate, { message, tools, config: { "claim-gate": settings } })).refuse);
    assert(await refuses({ claims_extra: { deployed: ["in orbit"] } }, "It is in orbit."));
    assert(!await refuses({ receipts_extra: { deployed: ["^Bash launch\\b"] } }, "Deployed.", bash("launch now")));
    assert(!await refuses({ void_extra: ["sandbox"] }, "Deployed to the sandbox."));
    assertStringIncludes(gate.settings.claims_extra.fault({ shipped: [] }), 'unknown kind "shipped"');
  });
});
