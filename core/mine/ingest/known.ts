// The rules that a candidate is compared with.
import { isActive } from "../../rules/ledger/rule.ts";
import { projectOf } from "../../base/git/project.ts";
import { type Listed, reaches, readCatalog } from "../../rules/catalog.ts";
import { placeRules, readRuleFiles } from "../../rules/rule_files.ts";
import { type Root, rootAt } from "../../base/store/root.ts";

interface Known extends Pick<Listed, "name" | "rule" | "since"> {
  text: string;
}

/** The ledger has no words for a rule that 0.x wrote, so they are read from the file. */
function textOf({ rule, ledger }: Listed): string | null {
  if (rule.text !== null || !isActive(rule)) return rule.text;
  const { own } = placeRules(ledger, readRuleFiles(ledger.root, [rule.target ?? "CLAUDE.md"]));
  return own.find((each) => each.rule.uid === rule.uid)?.block.text ?? null;
}

/** The rules of every store that reach the project at `dir`, whatever their status. `root` may be that project's. */
export function knownRules(dir: string, root: Root): Known[] {
  const project = projectOf(dir);
  const roots = [rootAt(project.dir), ...projectOf(root.dir).id === project.id ? [root] : []];
  const listed = new Map(roots.flatMap((each) => readCatalog(each).rules).map((each) => [each.rule.uid, each]));
  return [...listed.values()].filter((each) => reaches(each, dir)).flatMap((each) => {
    const text = textOf(each);
    return text === null ? [] : [{ name: each.name, rule: each.rule, since: each.since, text }];
  });
}
