// Lint's findings for other programs: GitHub's annotations, and SARIF.
import manifest from "../../deno.json" with { type: "json" };
import { checkoutAt } from "../../core/base/git/checkout.ts";
import { displayPath, userPath } from "../../core/base/store/paths.ts";
import { fingerprintsIn } from "../../core/rules/lint/baseline.ts";
import { FINDING_KINDS } from "../../core/rules/lint/checks.ts";
import type { Finding } from "../../core/rules/lint/finding.ts";
import type { LintResult } from "../../core/rules/lint/lint.ts";

/** The kind that a broken budget has in these formats. */
export const BUDGET = "budget";

const levelOf = (kind: string): string => kind === BUDGET ? "error" : "warning";
const textOf = ({ message, remedy }: Finding): string => remedy ? `${message}\n${remedy}` : message;

function fromTop(dir: string, file: string): string {
  return displayPath(checkoutAt(dir)?.top ?? dir, userPath(dir, file));
}

/** GitHub reads a line break or a comma as the end of a field. */
export function annotation(dir: string, finding: Finding): string {
  const { kind, line, end } = finding;
  const file = fromTop(dir, finding.file).replace(/[%\r\n:,]/g, encodeURIComponent);
  const lines = `line=${line}${end === undefined ? "" : `,endLine=${end}`}`;
  const text = textOf(finding).replace(/[%\r\n]/g, encodeURIComponent);
  return `::${levelOf(kind)} file=${file},${lines},title=trimwrit ${kind}::${text}`;
}

/** A SARIF 2.1.0 log of findings in files of the repository. */
export function sarif(dir: string, findings: readonly Finding[], skipped: LintResult["skipped"]): object {
  const kinds = Object.entries({ ...FINDING_KINDS, [BUDGET]: { summary: "A file or folder over its token budget" } });
  const rules = kinds.map(([id, { summary }]) => ({
    id,
    shortDescription: { text: summary },
    defaultConfiguration: { level: levelOf(id) },
  }));
  const fingerprint = fingerprintsIn(dir);
  const seen = new Map<string, number>();
  const results = findings.map((finding) => {
    const { kind, file, line, end = line, message } = finding;
    // A budget is the same one whatever the file has grown to.
    const { key } = fingerprint(kind === BUDGET ? { ...finding, message: message.replace(/ \d+/g, "") } : finding);
    const copy = seen.set(key, (seen.get(key) ?? 0) + 1).get(key);
    const uri = fromTop(dir, file).split("/").map(encodeURIComponent).join("/");
    return {
      ruleId: kind,
      ruleIndex: rules.findIndex(({ id }) => id === kind),
      level: levelOf(kind),
      // Square brackets would make a link.
      message: { text: textOf(finding).replace(/[[\]]/g, "\\$&") },
      locations: [{
        physicalLocation: {
          artifactLocation: { uri, uriBaseId: "%SRCROOT%" },
          region: { startLine: line, endLine: end },
        },
      }],
      partialFingerprints: { "trimwrit/v1": `${key}:${copy}` },
    };
  });
  const toolExecutionNotifications = skipped.map(({ check, why }) => ({
    level: "note",
    message: { text: `Not checked (${check}): ${why}` },
  }));
  return {
    version: "2.1.0",
    runs: [{
      tool: { driver: { name: "trimwrit", version: manifest.version, rules } },
      invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
      results,
    }],
  };
}
