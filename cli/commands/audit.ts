import { auditRepo, gapsIn, type RepoAudit } from "../../core/inspect/audit/audit.ts";
import { kindOf } from "../../core/base/store/folders.ts";
import { defineCommand, HOSTS_FLAG, JSON_FLAG } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { auditJson, printAudit, SCAN_FLAGS, scanFor } from "../reports/audit.ts";
import { hostsInUse } from "../../core/host/all_hosts.ts";

export default defineCommand({
  details: "Lists every rule file and skill with its cost, and the repositories that have no " +
    "case or no recent run. It writes nothing and calls no model.",
  flags: {
    ...SCAN_FLAGS,
    stale: { type: "integer", value: "DAYS", default: 30, min: 0, help: "A last run older than this is stale" },
    host: HOSTS_FLAG,
    json: JSON_FLAG,
  },
  example: "trimwrit audit --laptop",
  async run({ flags, root }): Promise<void> {
    const found = scanFor(flags, root.dir);
    const faults = new Set<string>();
    const repos: RepoAudit[] = [];
    for (const repo of found) {
      const evals = repo.dir === root.dir && kindOf(root.evals) === "folder" ? root.evals : repo.evals;
      const hosts = await hostsInUse(repo.dir, { named: flags.host });
      repos.push(auditRepo({ ...repo, evals }, hosts, (reason) => faults.add(reason)));
    }
    for (const reason of faults) warn(`left out of the counts: ${reason}`);
    const gaps = gapsIn(repos, flags.stale);
    if (flags.json) printJson<"audit">(auditJson(repos, gaps, flags.stale));
    else if (repos.length > 0) printAudit(repos, gaps, flags.stale);
    else print("0 harness files in 0 repos.");
  },
});
