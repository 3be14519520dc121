// What is sent to the model: pending remarks in bundles, one project to a bundle.
import { chunk } from "@std/collections/chunk";
import { memoized } from "../../base/memo.ts";
import { redactFully } from "../../base/secrets.ts";
import type { Damage } from "../../base/store/jsonl.ts";
import { compareText, excerpt } from "../../base/text.ts";
import { isActive } from "../../rules/ledger/rule.ts";
import type { Root } from "../../base/store/root.ts";
import { knownRules } from "../ingest/batch.ts";
import { SessionIndex } from "../sessions.ts";
import { pendingRemarks, type Remark } from "../remarks.ts";
import { INSTRUCTIONS } from "./instructions.ts";

const REMARKS_PER_BUNDLE = 30;
const MOST_RULES = 100;

export interface Plan {
  /** One call each, the highest scores first. */
  bundles: Remark[][];
  /** The pending remarks that can be sent, with those that the limit on calls leaves for later. */
  usable: number;
  /** Imported remarks whose transcript is gone. No quote of theirs could be checked, so they are not sent. */
  expired: Remark[];
}

/** Writes nothing. */
export function planDistill(maxCalls: number, damage: Damage[]): Plan {
  const index = new SessionIndex();
  const isGone = memoized((session: string) => !index.transcript(session) && index.remarks(session).length === 0);
  const pending = pendingRemarks(damage).sort((a, b) => b.score - a.score);
  const { usable = [], expired = [] } = Object.groupBy(
    pending,
    ({ session }) => isGone(session) ? "expired" : "usable",
  );
  const all = [...Map.groupBy(usable, (remark) => remark.project || remark.project_name).values()]
    .flatMap((own) => chunk(own, REMARKS_PER_BUNDLE)).sort((a, b) => b[0]!.score - a[0]!.score);
  return { bundles: all.slice(0, maxCalls), usable: usable.length, expired };
}

/** Redacts before it cuts, since half a secret is not recognised. */
const safe = (text: string, length: number): string => excerpt(redactFully(text), length);

function materialOf(bundle: readonly Remark[], root: Root, index: SessionIndex): object {
  const project = index.project(bundle[0]!.session);
  const rules = project === null ? [] : knownRules(project.dir, root).filter(isActive);
  return {
    project: safe(bundle[0]!.project_name, 200),
    rules: rules.slice(-MOST_RULES).map(({ text }) => safe(text, 1000)),
    remarks: bundle.toSorted((a, b) => compareText(a.at, b.at)).map(({ id, session, at, text, signals, before }) => ({
      ...{ id, session, at, signals },
      text: safe(text, 1500),
      before: {
        text: safe(before.text, 600),
        tools: before.tools.slice(-10).map((tool) => safe(tool, 100)),
        files: before.files.slice(-10).map((file) => safe(file, 200)),
      },
    })),
  };
}

/** The instructions, then a line of redacted JSON for each bundle. */
export function distillPrompt(bundles: readonly Remark[][], root: Root): string {
  const index = new SessionIndex();
  return [INSTRUCTIONS, ...bundles.map((bundle) => JSON.stringify(materialOf(bundle, root, index)))].join("\n");
}
