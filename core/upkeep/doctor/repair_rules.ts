import { basename } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { type Ledger, ruleRow } from "../../rules/ledger/ledger.ts";
import type { NewRow } from "../../rules/ledger/rows.ts";
import type { Rule } from "../../rules/ledger/rule.ts";
import { type Block, fileLines, findBlocks, recordedBlock } from "../../rules/files/blocks.ts";
import { onDemandPath, triggeredId } from "../../rules/files/on_demand.ts";
import { isBlockOf, resembles, type RuleFile } from "../../rules/files/rule_files.ts";
import { displayPath } from "../../base/store/paths.ts";
import type { RepairPlan } from "./repair_plan.ts";

/** What a rule is to be called, and what becomes of each case that it cites. */
interface Renaming {
  rule: Rule;
  id: string;
  recite(item: string): string;
}

/** Changes only the marker's id and cases, and a trigger line's path. No line is added, so other blocks stay put. */
function renameInMarker(text: string, block: Block, { rule, id, recite }: Renaming): string {
  const { bom, lines } = fileLines(text);
  const name = id + block.rule.slice(rule.id.length);
  lines[block.line - 1] = lines[block.line - 1]!.replace(
    /(trimwrit:\s+)\S+(\s+case\s+)(.*?)(?=,|-->|$)/m,
    (_, head, middle, list: string) => head + name + middle + list.replace(/[^+\s]+/g, recite),
  );
  if (triggeredId(block) !== null && block.end > block.line) {
    const [from, to] = [rule.id, id].map((one) => `/${encodeURIComponent(one)}.md\``);
    lines[block.line] = lines[block.line]!.replace(from!, () => to!);
  }
  return bom + lines.join("");
}

/** Whether a block with the rule's id is that rule's and not a namesake's. Refuses when nothing tells. */
function owns({ root, rules }: Ledger, file: RuleFile, block: Block, rule: Rule): boolean {
  const possible = rules.filter((one) => one.id === rule.id && isBlockOf(root, file.path, block, one));
  if (!possible.includes(rule)) return false;
  const signs = [
    (one: Rule): boolean => recordedBlock(file, block, one.text).text === one.text,
    (one: Rule): boolean => resembles(block, one),
    (one: Rule): boolean => one.target === file.name,
    (): boolean => true,
  ];
  const [owner] = signs.map((sign) => possible.filter(sign)).find(({ length }) => length === 1) ?? [];
  if (owner) return owner === rule;
  throw new Refusal(
    `nothing tells which ${rule.id} stands at ${file.name}:${block.line}. ` +
      "Put its recorded words or its incident back (trimwrit rule list --json has them), then run this again.",
  );
}

/** A restore writes back the text of the last removal, so that is recorded again with the new marker. */
function removalRows({ moves }: Ledger, renaming: Renaming): NewRow[] {
  const { rule, id } = renaming;
  const own = moves.filter(({ ref }) => ref === rule.uid);
  const open = own.slice(own.findLastIndex(({ kind }) => kind === "promotion") + 1)
    .flatMap((move) => move.kind === "removal" ? [move] : []);
  if (rule.origin === "adopted" || open.every(({ text, private: hidden }) => text === undefined && !hidden)) return [];
  if (rule.delivery === "on-demand" || open.some((move) => move.private)) {
    throw new Refusal(`a removed ${rule.id} cannot be renumbered. Run trimwrit rule restore ${rule.uid} first.`);
  }
  return [
    { kind: "promotion", rule: id, ref: rule.uid, tag: rule.tag, route: "renumber", consequence: rule.incident },
    ...open.map(({ uid: _uid, undo: _undo, text, ...move }) => {
      const [block] = findBlocks(move.target ?? "", text ?? "");
      return { ...move, rule: id, text: block ? renameInMarker(text!, block, renaming) : text };
    }),
  ];
}

/** Plans the changes to a rule's markers, its record and, when it is deferred, its file. */
export function renameRule(plan: RepairPlan, ledger: Ledger, files: readonly RuleFile[], renaming: Renaming): void {
  const { rule, id, recite } = renaming;
  const [deferred, moved] = [rule.id, id].map((name) => onDemandPath(ledger.root, name)) as [string, string];
  const isDeferred = rule.target === displayPath(ledger.root.dir, deferred);
  const ownFile = isDeferred && id !== rule.id ? files.find(({ path }) => path === deferred) : undefined;
  if (ownFile && ownFile.blocks.length > 1) {
    throw new Refusal(
      `${basename(deferred)} holds two deferred rules. Give ${rule.uid} a file of its own with trimwrit integrate ` +
        "--rule-id and --target, then run this again.",
    );
  }
  for (const file of files) {
    const mine = (block: Block): boolean =>
      block.rule === rule.id ? owns(ledger, file, block, rule) : isDeferred && triggeredId(block) === rule.id;
    for (const block of file.blocks.filter(mine)) plan.edit(file.path, (text) => renameInMarker(text, block, renaming));
  }
  if (ownFile) plan.moves.push({ from: deferred, to: moved });
  const target = ownFile ? displayPath(ledger.root.dir, moved) : rule.target;
  plan.rows.push(ruleRow({ id, uid: rule.uid }, { cases: rule.cases.map(recite), target }));
  plan.rows.push(...removalRows(ledger, renaming));
}
