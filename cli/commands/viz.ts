import { basename } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { localDate } from "../../core/base/time.ts";
import { checkoutAt } from "../../core/base/git/checkout.ts";
import { projectRoot } from "../../core/rules/ledger/ledger.ts";
import { spawnDetached } from "../../core/base/process/detach.ts";
import { readCatalog } from "../../core/rules/catalog.ts";
import { mapTexts, withoutSecrets } from "../../core/base/store/committed.ts";
import { statOf, userPath } from "../../core/base/store/paths.ts";
import { isPrivateFile } from "../../core/base/store/private.ts";
import { readOrNote, type Troubles } from "../../core/inspect/viz/cases.ts";
import { readGraph } from "../../core/inspect/viz/graph.ts";
import { readPipeline } from "../../core/inspect/viz/stages.ts";
import { countByGate, readRefusals } from "../../gates/kit/refusal_log.ts";
import { defineCommand, HOSTS_FLAG, JSON_FLAG } from "../command.ts";
import { note, print, printJson, warn, warnDamage } from "../output.ts";
import { refusalLog } from "../refusals.ts";
import { privatePagePath, renderPage, savePage } from "../viz/render.ts";
import { readSavings } from "../viz/savings.ts";
import { viewsInUse } from "../reports/hosts.ts";
import { allRuleFiles, mainRuleFile } from "../../core/host/harness/harness.ts";
import { hostsInUse } from "../../core/host/all_hosts.ts";
import { withHost } from "../../core/host/registry.ts";
import { PLATFORM } from "../../core/base/platform.ts";

function report({ damage, problems }: Troubles): void {
  warnDamage(damage);
  for (const problem of new Set(problems)) warn(problem);
}

export default defineCommand({
  details: "The page makes no request. It holds your words, so it goes to TRIMWRIT_HOME unless --out names a file.",
  flags: {
    target: { type: "text", value: "FILE", default: "CLAUDE.md", help: "A rule file to read besides those that load" },
    out: { type: "text", value: "FILE", help: "Where to write the page" },
    "no-open": { type: "switch", help: "Do not start a browser" },
    host: HOSTS_FLAG,
    json: { ...JSON_FLAG, help: "Print the graph as JSON, and write no page" },
  },
  example: "trimwrit viz --out harness.html --no-open",
  async run({ flags, given, root: here }): Promise<void> {
    const root = given.has("root") || given.has("target") ? here : projectRoot(here);
    if (flags.json && given.has("out")) throw new Refusal("--json writes no page. Leave out --json or --out.");
    if (given.has("target") && !statOf(userPath(root.dir, flags.target))?.isFile) {
      warn(`the target ${flags.target} is not a file. Check --target.`);
    }
    const catalog = readCatalog(root);
    const troubles: Troubles = { damage: catalog.ledgers.flatMap(({ damage }) => damage), problems: [] };
    const hosts = hostsInUse(root.dir, flags.host);
    const isTyped = given.has("target") || hosts[0]!.name === "claude";
    const target = isTyped ? flags.target : withHost(hosts[0]!, () => mainRuleFile(root.dir));
    if (flags.json) {
      printJson<"viz">(readPipeline(catalog.ledgers[0]!, target, troubles));
      return report(troubles);
    }
    const path = flags.out === undefined ? privatePagePath(root) : userPath(Deno.cwd(), flags.out);
    const shared = checkoutAt(path) !== null && !isPrivateFile(root, path);
    const loaded = hosts.flatMap((host) =>
      readOrNote(troubles, () => withHost(host, () => allRuleFiles(root.dir))) ?? []
    );
    const views = viewsInUse(root, flags.host);
    const graph = withHost(views[0].host, () => readGraph(catalog, [target, ...loaded], troubles, shared));
    const savings = await readSavings(root, views, graph, troubles, shared);
    const whole = { ...graph, ...savings };
    const shown = shared ? mapTexts(whole, (text) => withoutSecrets(path, text)) : whole;
    if (shared) note("git could commit this page, so it leaves out private and global rules, and secrets.");
    const gates = countByGate(root, readRefusals(await refusalLog(root), (line) => troubles.damage.push(line)));
    report(troubles);
    const unread = troubles.damage.length + new Set(troubles.problems).size;
    savePage(path, renderPage({ name: basename(root.dir), date: localDate(), ...shown, gates, unread }));
    print(`wrote ${path}`);
    if (flags["no-open"]) return;
    // Whatever the cause of a failure, the page is written, and that was the job.
    await spawnDetached([...PLATFORM.opener, path]).catch(() =>
      note("no browser could be started. Open that file in one.")
    );
  },
});
