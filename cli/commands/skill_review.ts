import { join } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { displayPath } from "../../core/base/store/paths.ts";
import { type Root, rootAt } from "../../core/base/store/root.ts";
import { count } from "../../core/base/text.ts";
import { layersAt, SKILL_FILE } from "../../core/deliver/skills/layers.ts";
import { applyReview, type Review, reviewSkills, STATES } from "../../core/deliver/skills/lifecycle.ts";
import { DEFAULT_USD } from "../../core/host/spender.ts";
import { catalogFrom, findListed } from "../../core/rules/catalog.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { keeperConfig } from "../learning.ts";
import { CLAUDE_FLAG, MODEL_FLAGS } from "../measuring/model.ts";
import type { Asking } from "../measuring/session.ts";
import { maxUsdFlag } from "../measuring/shared.ts";
import { print, printJson, warn } from "../output.ts";
import { type Column, printTable } from "../table.ts";

const COLUMNS: Column[] = [
  { title: "skill" },
  { title: "scope" },
  ...["requests", "uses", "views"].map((title): Column => ({ title, align: "right" })),
  { title: "verdict", gap: 2 },
];

async function draft(review: Review, name: string, options: Omit<Asking, "dir">, here: Root): Promise<number> {
  const { skill, rule } = review.skills.find(({ skill }) => skill.name === name) ?? {};
  if (!skill) throw new Refusal(`there is no live learned skill ${name}. trimwrit skill review shows them.`);
  if (!rule) throw new Refusal(`${name} is not in the ledger yet. Run trimwrit skill review --apply first.`);
  if (rule.cases.length > 0) throw new Refusal(`${name} already has cases: ${rule.cases.join(", ")}.`);
  const evals = displayPath(here.dir, here.evals);
  const root = rootAt(skill.layer.rootDir, evals);
  const text = `${skill.description}\n\n${skill.body}`;
  const listed = { ...findListed(catalogFrom(root), rule.uid), ...rule, text, name };
  const { draftForRule } = await import("../write_cases.ts");
  const code = await interruptible((signal) => draftForRule(listed, { ...options, dir: here.dir }, signal));
  if (code !== EXIT.done) return code;
  const words = [
    ...root.dir === Deno.cwd() ? [] : ["--root", root.dir],
    ...evals === "evals" ? [] : ["--evals", evals],
    ...["--case", `${rule.id}-`, "--target", displayPath(root.dir, join(skill.folder, SKILL_FILE))],
  ];
  print(`To see whether it helps: trimwrit run ${words.map(shellQuote).join(" ")}`);
  return code;
}

function show(review: Review, apply: boolean, json: boolean): number {
  const { archived, troubles } = apply ? applyReview(review) : { archived: [], troubles: review.troubles };
  for (const { name, reason } of troubles) warn(`${name} is left alone: ${reason}`);
  const skills = review.skills.map(({ skill, rule, state, archive }) => {
    const { name, layer: { scope }, age: requests, uses, views } = skill;
    const verdict = archived.includes(skill) ? "archived" : archive && !apply ? "archive" : "keep";
    return { name, scope, rule: rule?.id ?? null, requests, uses, views, state, verdict };
  });
  if (json) printJson<"skill review">({ applied: apply, skills, troubles });
  else if (skills.length === 0) print("there is no learned skill to review");
  else {
    const rows = skills.map(({ name, scope, requests, uses, views, state, verdict }) => {
      return [name, scope, `${requests}`, `${uses}`, `${views}`, `${verdict}: ${STATES[state]}`];
    });
    printTable(COLUMNS, rows);
    const due = skills.filter(({ verdict }) => verdict === "archive").length;
    if (due > 0) print(`\nTo archive ${count(due, "skill")}: trimwrit skill review --apply`);
    if (archived.length > 0) print("\nTo bring one back: trimwrit skill restore NAME");
  }
  return troubles.length > 0 ? EXIT.finding : EXIT.done;
}

export default defineCommand({
  details: "Only learned skills are judged, by the settings of the skill-keeper gate. Archiving is a move.",
  flags: {
    apply: { type: "switch", help: "Archive the skills that are due" },
    draft: { type: "text", value: "NAME", help: "Draft cases for this learned skill, with one model call" },
    model: MODEL_FLAGS.model,
    claude: CLAUDE_FLAG,
    "max-usd": maxUsdFlag(DEFAULT_USD.question),
    json: JSON_FLAG,
  },
  example: "trimwrit skill review --apply",
  async run({ flags, given, root }): Promise<number> {
    const drafting = flags.draft !== undefined;
    const stray = (drafting ? ["apply", "json"] : ["model", "claude", "max-usd"]).find((name) => given.has(name));
    if (stray) throw new Refusal(`--${stray} applies only ${drafting ? "without" : "with"} --draft.`);
    const review = reviewSkills(layersAt(root.dir), await keeperConfig(root));
    return flags.draft === undefined ? show(review, flags.apply, flags.json) : draft(review, flags.draft, flags, root);
  },
});
