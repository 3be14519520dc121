// What `lint` and `init` do alike for the hosts in use.
import type { Root } from "../../core/base/store/root.ts";
import { count } from "../../core/base/text.ts";
import { leadingView, type View, viewsOf } from "../../core/host/harness/views.ts";
import type { HostName } from "../../core/host/host.ts";
import { hostsInUse } from "../../core/host/all_hosts.ts";
import { withHost } from "../../core/host/registry.ts";
import { type HostedFinding, lintHarness, type LintResult, saidOnce } from "../../core/rules/lint/lint.ts";
import type { Finding } from "../../core/rules/lint/finding.ts";
import { enforcingScopes } from "../../gates/kit/install/switched_on.ts";
import type { HostJson } from "../json.ts";

/** The leading one comes first. */
export function viewsInUse({ dir }: Root, named: HostName | undefined): [View, ...View[]] {
  const views = viewsOf(hostsInUse(dir, named), dir);
  const first = leadingView(views);
  return [first, ...views.filter((view) => view !== first)];
}

/** The findings of the first view, which the caller has, with those of the others. */
export async function findingsOfAll(
  root: Root,
  [first, ...rest]: [View, ...View[]],
  lint: LintResult,
  ci = false,
): Promise<{ findings: HostedFinding[]; silenced: Finding[] }> {
  const lists = [{ host: first.host.name, ...lint }];
  for (const { host, harness } of rest) {
    const lint = await withHost(
      host,
      async () => lintHarness(root, { installed: await enforcingScopes(root.dir), harness, ci }),
    );
    lists.push({ host: host.name, ...lint });
  }
  const { dir } = first.harness;
  const silenced = saidOnce(dir, lists.map(({ host, silenced }) => ({ host, findings: silenced })));
  return { findings: saidOnce(dir, lists), silenced };
}

/** What a command needs after its name to work on this host. */
export function hostOption(name: HostName): string {
  return name === "claude" ? "" : ` --host ${name}`;
}

export function costFor({ host, harness }: View): string {
  return `${host.title}: about ${count(harness.tokens, "token")} on every request`;
}

export function isClaudeAlone(views: readonly Pick<View, "host">[]): boolean {
  return views.every(({ host }) => host.name === "claude");
}

export function hostsJson(views: readonly View[]): HostJson[] | undefined {
  if (isClaudeAlone(views)) return undefined;
  return views.map(({ host, harness: { tokens, pieces } }) => ({ host: host.name, tokens, pieces }));
}
