import { Refusal } from "../../base/errors.ts";
import { shortHash } from "../../base/hash.ts";
import { redact } from "../../base/redact.ts";
import { oneLine } from "../../base/text.ts";
import type { Project } from "../../base/git/project.ts";
import type { Rule } from "../../rules/ledger/rule.ts";
import { proposeRules } from "../../mine/propose.ts";
import { usableCues } from "../../cases/draft/cues.ts";
import { cueDetails } from "../../rules/cues.ts";
import { ruleText } from "../../rules/write/checks.ts";
import { triggerText } from "../../rules/files/on_demand.ts";

/** A rule is given whole or not at all, so a long one would crowd out the user's own. */
const MOST_CHARACTERS = 1000;

interface Provisional {
  text: string;
  when: string;
  why: string;
  paths: string[];
  cues: string[];
}

/**
 * Adds an on-demand rule to the private store, which is delivered at once, with a label, until the user approves or
 * retires it. The same words again give the rule as it stands, so that a retired one does not come back.
 */
export function proposeProvisional(project: Project, { paths, cues, ...typed }: Provisional): Rule {
  const length = typed.text.length + typed.when.length + typed.why.length;
  if (length > MOST_CHARACTERS) {
    throw new Refusal(`the proposal has ${length} characters, and the limit is ${MOST_CHARACTERS}. Shorten it.`);
  }
  const glob = paths.find((path) => path.trim() === "" || /[{}]/.test(path));
  if (glob !== undefined) throw new Refusal(`"${glob}" is no glob for --path. Give each by itself, without braces.`);
  const text = ruleText(typed.text);
  const condition = redact(triggerText(typed.when));
  const details = {
    ...{ provisional: true, project: project.id, project_name: project.name, paths },
    when: condition ? `When ${condition}:` : null,
    why: redact(oneLine(typed.why)) || null,
    ...cueDetails(usableCues(cues), text, { when: condition && `When ${condition}:` }),
  };
  const uid = shortHash(JSON.stringify(["provisional", project.id, oneLine(text).toLowerCase()]));
  return proposeRules([{ uid, text, details, scope: "project", origin: "learned", delivery: "on-demand" }])[0]!;
}
