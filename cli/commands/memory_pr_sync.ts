import { Refusal } from "../../core/base/errors.ts";
import { checkoutAt } from "../../core/base/git/checkout.ts";
import { BITBUCKET_API } from "../../core/work/memory/pull_request/bitbucket.ts";
import { syncPullRequest } from "../../core/work/memory/pull_request/sync.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson } from "../output.ts";

export default defineCommand({
  args: ["[NUMBER]"],
  details: "Posts the decisions behind a pull request's commits as one comment, and edits it on later runs. Without " +
    "NUMBER it takes the current branch's. GitHub needs gh, logged in. Bitbucket Cloud needs BITBUCKET_TOKEN, and " +
    "BITBUCKET_EMAIL with an Atlassian API token.",
  flags: {
    "remote": {
      type: "text",
      value: "NAME",
      default: "origin",
      help: "The remote whose repository has the pull request",
    },
    "bitbucket-api": { type: "text", value: "URL", default: BITBUCKET_API, help: "Or a proxy on this machine" },
    "dry-run": { type: "switch", help: "Read the pull request and print the comment, but write nothing" },
    "json": JSON_FLAG,
  },
  example: "trimwrit memory pr-sync 42 --dry-run",
  async run({ args: [typed], flags, given, root }): Promise<void> {
    const { remote, json, "bitbucket-api": bitbucketApi, "dry-run": dryRun } = flags;
    if (typed !== undefined && !/^#?[1-9]\d{0,9}$/.test(typed)) {
      throw new Refusal(`NUMBER must be a pull request's number, such as 42, not "${typed}".`);
    }
    const checkout = checkoutAt(root.dir);
    if (checkout === null) throw new Refusal(`${root.dir} is in no git repository. Run this inside one.`);
    const number = typed === undefined ? null : Number(typed.replace("#", ""));
    const named = given.has("remote");
    const synced = await syncPullRequest(checkout, { number, remote, named, bitbucketApi, dryRun });
    const { url, action, body } = synced;
    if (json) printJson<"memory pr-sync">({ ...synced, dry_run: dryRun });
    else if (action === "none") print(`nothing to post: no decision is linked to the commits of ${url}`);
    else if (action === "unchanged") print(`the comment on ${url} is up to date`);
    else print(dryRun ? `would ${action} this comment on ${url}\n\n${body}` : `${action}d the comment on ${url}`);
  },
});
