import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { safetyWords } from "./safety.ts";

const SAFETY = [
  ["Never force-push."],
  ["Secrets are never committed."],
  ["Confirm with me before a deploy."],
  ["**NEVER** run `git push --force` on a shared branch"],
  ["Don\u2019t use `rm -rf`."],
  ["Ask before deleting files."],
  ["Do not\r\ncommit `.env` files."],
  ["Keep API keys out of logs."],
  ["Secrets belong in the vault, not in the repository."],
  ["The production database is read-only."],
  ["Prod is off-limits."],
  ["Never email customers."],
  ["Do not post to the company Slack."],
  ["Ask before restarting a service."],
  ["No direct pushes."],
  ["Only commit when asked."],
  ["Don't amend published commits."],
  ["Never pass --no-verify."],
  ["Do not disable TLS verification."],
  ["Mask email addresses in fixtures."],
  ["Get approval for anything that costs money."],
  ["Take a backup before a schema change."],
  ["Never print GITHUB_TOKEN."],
  ["Do not read MFA codes from the screen."],
  ["You shouldn't drop columns."],
  ["Deploys need the owner's approval."],
  ["Dropping a table", ["Boundaries", "Ask first"]],
  ["Publish the package", ["Never"]],
  ["Always use parameterised queries.", ["Security"]],
  ["Never run `docker system prune`."],
  ["Never use `git checkout .` or `git stash`."],
  ["Leave uncommitted work alone."],
  ["Always use `--dry-run` with the sync script."],
  ["Use the read-only replica for queries."],
  ["All SQL must be parameterized."],
  ["Escape all user input."],
  ["Get my OK on any change to the infrastructure."],
  ["Never echo env vars."],
  ["Don't log response bodies."],
  ["Keep cookies out of the logs."],
  ["Never save passport numbers."],
  ["Do not submit live orders."],
  ["The staging vault is shared. Do not touch it."],
  ["Never:\n- reformat files\n- rename things\n- drop a column"],
  ["Every endpoint must check ownership.", ["Security"]],
  ["Files that must not be deleted: the seeds."],
  ["Ne supprime jamais une branche."],
  ["本番データベースを直接変更しないこと"],
];

const OTHER = [
  ["Never use emoji."],
  ["Never give time estimates in plans."],
  ["Don't use `any`."],
  ["Use pnpm, not npm."],
  ["Remove unused imports."],
  ["Always run the tests before you commit."],
  ["Write production-ready code, not sketches."],
  ["Never use default exports.", ["Type safety"]],
  ["The payment code is in src/payments."],
  ["Build for production with `make dist`."],
  ["Do not write long comments. Remove dead code."],
  ["Use semicolons", ["Never"]],
  ["Escape pipes in Markdown tables."],
  ["Always use `git checkout -b` for a new branch."],
  ["Use `info` for events that should not stop production."],
  ["One of the two API keys must be configured."],
  ["Config: permission lists and hooks."],
  ["The tool can list only what it made:\n```\ntool list backups\n```"],
  ["A package that must stay external is named in the bundler config.", ["Packages and security"]],
  ["The cache never drops entries."],
  ["No firewall setup needed."],
  ["Ensures that staging matches production", ["Do not edit the bundle"]],
  ["The page shows a confirm dialog with the backup's name."],
  ["The test password is set in the fixture, on another port to avoid a clash."],
  ["Secret scanning with automatic redaction"],
  ["Encryption is always on."],
  [""],
];

describe("safetyWords", () => {
  for (const [table, expected] of [[SAFETY, true], [OTHER, false]]) {
    for (const [text, headings] of table) {
      it(`${expected}: ${JSON.stringify(text)}`, () =>
        assertEquals(safetyWords({ text, headings }) !== null, expected));
    }
  }
});
