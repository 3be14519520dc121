// The private rules that a conversation gets when it starts.
import { count } from "../../base/text.ts";
import { projectOf } from "../../base/git/project.ts";
import { readLedger } from "../../rules/ledger/ledger.ts";
import { isActive, requireSound, type Rule } from "../../rules/ledger/rule.ts";
import { belongsTo } from "../../rules/catalog.ts";
import { onDemandPath, triggerLine } from "../../rules/files/on_demand.ts";
import { readText, writeAtomic } from "../../base/store/files.ts";
import type { Damage } from "../../base/store/jsonl.ts";
import { privateRoot } from "../../base/store/root.ts";
import { type Item, ruleItem } from "./compose.ts";
import { channelOf } from "../../rules/delivery.ts";

const HEADING = "Rules for this project, from the user's earlier corrections. Follow them:";

/** Room for the line that says how many rules are left out. */
const RESERVE = 150;

interface Fitted {
  /** Empty when there is no rule. */
  text: string;
  given: Rule[];
  /** Those that did not fit. */
  left: Rule[];
}

/** Such a rule waits for its file, its mode or its phase. */
function isScoped({ details: { paths, modes, phases } }: Rule): boolean {
  return [paths, modes, phases].some((list) => list?.length);
}

/** The live private rules of the project at `dir` that are always on or have a trigger. A ranked rule has neither. */
export function startupRules(dir: string): { rules: Rule[]; damage: Damage[] } {
  const { rules, damage } = readLedger(privateRoot());
  const project = projectOf(dir);
  const chosen = rules.filter((rule) => {
    if (!isActive(rule) || rule.scope !== "project" || !rule.text) return false;
    requireSound(rule, rule.delivery === "always" ? rule.retrievalFault : rule.fault);
    const channel = channelOf(rule);
    const isGiven = channel === "trigger" || (channel === "context" && !isScoped(rule));
    return isGiven && !rule.details.approved_into && belongsTo(rule, project);
  });
  return { rules: chosen, damage };
}

/** An always-on rule has the key that it has on the floor, so that no prompt repeats it. */
export function itemOf(rule: Rule): Item {
  const text = rule.delivery === "always"
    ? `${rule.details.when ?? ""} ${rule.text}`.trim()
    : triggerLine(rule.details.trigger!, onDemandPath(privateRoot(), rule.id));
  return ruleItem({ id: rule.id, uid: rule.uid, text, provisional: false });
}

/** Whole rules within `limit` characters: pinned ones first, then always-on ones, then triggers. */
export function fitStartupRules(rules: readonly Rule[], limit: number): Fitted {
  const rank = ({ status, delivery }: Rule): number => status === "pinned" ? 0 : delivery === "always" ? 1 : 2;
  const chosen: Fitted = { text: rules.length > 0 ? HEADING : "", given: [], left: [] };
  for (const rule of rules.toSorted((a, b) => rank(a) - rank(b))) {
    const item = `\n${itemOf(rule).text}`;
    const fits = chosen.text.length + item.length <= limit - RESERVE;
    if (fits) chosen.text += item;
    chosen[fits ? "given" : "left"].push(rule);
  }
  if (chosen.left.length > 0) {
    chosen.text += `\n${count(chosen.left.length, "more rule")} did not fit. \`trimwrit rule constraints\` prints all.`;
  }
  return chosen;
}

/** The deferred rules whose file is missing or out of date. The ledger has the words, and the file is a copy. */
export function unwritten(rules: readonly Rule[]): Rule[] {
  return rules.filter(({ id, delivery, text }) =>
    delivery === "on-demand" && readText(onDemandPath(privateRoot(), id)) !== `${text}\n`
  );
}

/** Writes the files of these private rules, by uid. */
export function writeDeferred(uids: readonly string[]): void {
  const root = privateRoot();
  const wanted = new Set(uids);
  for (const { id, uid, text } of readLedger(root).rules) {
    if (wanted.has(uid)) writeAtomic(onDemandPath(root, id), `${text}\n`, { durable: false });
  }
}
