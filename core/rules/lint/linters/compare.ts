// Holds a project's rules against its linters: what they enforce already, and what they refuse.
import { stem } from "porter2";
import { orRefusal, Refusal } from "../../../base/errors.ts";
import type { Check } from "../check.ts";
import { cut, type Finding } from "../finding.ts";
import { parentOf } from "../project/relative.ts";
import { type Advice, adviceIn, DISOWNS } from "./advice.ts";
import { agrees, type Claim, claimsOf, clashes } from "./claims.ts";
import { type Ban, GO, PYTHON, SCRIPT, type Setting, TYPESCRIPT } from "./config.ts";
import { cite, type Evidence, Linters, type Scope } from "./linters.ts";

/** Names in code that a rule of its own bans. */
const NAMES = ["console.log", "print", "any", "@ts-ignore", "var", "export default"];
const SPAN = /`([^`]+)`/g;
const FORBIDS = /\b(?:never|not|no|don['\u2019]t|avoid|without|instead of|rather than|over)\b/i;
/** Words that show that the writer knows of the ban, or speaks of some code only. */
const KNOWS =
  /\b(?:ban|forbid|prohibit|disallow|restrict|deprecat|legacy|old|migrat|replac|remov|drop|stop|former|previous|still|existing|except|only|allow|may|lint|eslint|disabl|fail|reject|break|wrap[sp]|mock|intern|script|temporar|debugging|if\b|when\b|unless|was\b|were\b)|❌|n['\u2019]t\b(?<!don.t)/i;
const RECOMMENDS = /\b(?:use|using|prefer|import|call|with|via|through|from)(?: the)? $/i;
const ORDERS =
  /^(?:always |we )?(?:use|prefer|import|call|format|parse|log|print|fetch|make|handle|write|read|get|create|generate|build|send|load|validate|do|wrap|for [^,]+, (?:use|prefer))\b/i;
/** A package as prose names it: "Moment.js", or one word that is all that the verb takes. */
const IN_PROSE =
  /(?<= )([a-z][\w-]{1,40}\.js\b|(?<=\b(?:use|using|prefer|with) )[a-z][\w-]{2,40}(?=[.,;]?$|[,;] | (?:for|to) ))/gi;
const PLAIN = new Set(
  ("a an the and or of to in it its is from with through via use prefer always never not no do don t avoid instead " +
    "rather than directly global import export call obtain get package module library").split(" ").map(stem),
);

const nameOf = (span: string): string => span.replace(/\(.*\)$/, "");
const sentencesOf = (text: string): string[] => text.replaceAll("**", "").split(/(?<=[.!?]) (?=[A-Z])/);
const stemsOf = (text: string): string[] => (text.toLowerCase().match(/[\p{L}\d]{2,}/gu) ?? []).map(stem);

type Test = (claim: Claim, setting: Setting) => boolean;

/** A setting that passes `test` for the claim, and is in force where the advice holds. */
function settingFor(claim: Claim, { scope }: Advice, linters: Linters, test: Test, share?: number): Evidence | null {
  const language = claim.language ?? scope.language;
  return linters.find({ ...scope, language }, claim.rules, (setting) => test(claim, setting), share);
}

function fitsLanguage({ language }: Claim, scope: Scope): boolean {
  return !language || !scope.language || scope.language === (language === TYPESCRIPT ? SCRIPT : language);
}

/** The ban of a name, where it is in force. The evidence has the ban's own line. */
function banOf(name: string, advice: Advice, linters: Linters, share?: number): (Evidence & { ban: Ban }) | null {
  const named = ({ bans }: Setting): Ban | undefined => bans?.find((ban) => ban.name === name);
  const rules = [...new Set(linters.banning.filter(named).map(({ rule }) => `${rule}`))];
  if (rules.length === 0) return null;
  const language = rules[0] === "banned-api" ? PYTHON : /^(?:depguard|forbidigo)$/.test(rules[0]!) ? GO : SCRIPT;
  if ((advice.scope.language ?? language) !== language) return null;
  const found = linters.find({ ...advice.scope, language }, rules, (setting) => named(setting) !== undefined, share);
  if (!found) return null;
  const ban = named(found.setting)!;
  return { ...found, ban, setting: { ...found.setting, line: ban.line } };
}

/** The bans that a sentence repeats, when it has no word that their messages lack. */
function repeatedBans(sentence: string, advice: Advice, linters: Linters): Evidence[] {
  const bans = [...sentence.matchAll(SPAN)].flatMap((span) => banOf(nameOf(span[1]!), advice, linters) ?? []);
  const known = new Set(bans.flatMap(({ ban }) => stemsOf(`${ban.name} ${ban.members ?? ""} ${ban.message}`)));
  const words = stemsOf(sentence).filter((word) => !PLAIN.has(word));
  const forbids = (name: string): boolean => FORBIDS.test(sentence.slice(0, sentence.indexOf(`\`${name}`)));
  const same = bans.every(({ ban: { name, members } }) => {
    if (!members) return forbids(name);
    return forbids(name) ? members.some((one) => sentence.includes(`\`${one}\``)) : /\bdefault\b/.test(sentence);
  });
  return same && words.every((word) => known.has(word)) ? bans : [];
}

function claimsIn({ rule, context, scope }: Advice): Claim[] {
  // Under "Avoid", a bare "Semicolons" means the opposite.
  if (DISOWNS.test(context) && !FORBIDS.test(rule.text)) return [];
  const claims = claimsOf(rule.text) ?? [];
  return claims.every((claim) => fitsLanguage(claim, scope)) ? claims : [];
}

/** Whether a rule or its headings name a folder in which the setting does not hold. */
function namesExempt({ exempt }: Evidence, { rule, context }: Advice): boolean {
  const words = new Set(stemsOf(`${context} ${rule.text}`));
  return exempt.some((path) => stemsOf(parentOf(path)).some((word) => words.has(word)));
}

function enforced(advice: Advice, linters: Linters): Finding | null {
  const { document, rule } = advice;
  const sentences = sentencesOf(rule.text);
  // A line that names no language may be about the one with the fewest files.
  const proofs = claimsIn(advice).map((claim) =>
    settingFor(claim, advice, linters, agrees, claim.language ?? advice.scope.language ? undefined : 1)
  );
  const byClaims = proofs.length > 0 && proofs.every((one) => one !== null);
  const evidence = byClaims ? proofs : repeatedBans(sentences[0]!, advice, linters);
  const whole = byClaims || sentences.length === 1;
  // The rest of a longer rule may lean on its first sentence, unless the linter's message says the same.
  if (evidence.length === 0 || (!whole && !evidence.every(({ setting }) => setting.bans?.every((b) => b.message)))) {
    return null;
  }
  const except = evidence.flatMap(({ exempt }) => exempt)[0];
  const cuts = whole && advice.standsAlone && evidence.every(({ everywhere }) => everywhere);
  const by = [...new Set(evidence.map(({ setting }) => cite(setting)))].join(", ");
  return {
    file: document.name,
    line: rule.line,
    end: rule.end,
    kind: "enforced",
    message: `${whole ? "This" : "The first sentence"} is already enforced by ${by}.`,
    remedy: `Delete ${whole ? "the rule" : "it"}${except ? `, unless it is for exempt files such as ${except}` : ""}.`,
    fix: cuts ? cut(rule) : undefined,
  };
}

/** The names that a rule tells the reader to use, of those that `pattern` finds. */
function recommended({ rule, context }: Advice, pattern: RegExp): string[] {
  if (DISOWNS.test(context) || KNOWS.test(`${context} ${rule.text.replace(/`[^`]*`/g, "")}`)) return [];
  return sentencesOf(rule.text).map((sentence) => sentence.replace(/^[\w ]{1,30}: /, "")).flatMap((sentence) =>
    [...sentence.matchAll(pattern)].filter(({ index }) => {
      const clause = sentence.slice(0, index).split(/; | \p{Pd} /u).at(-1)!;
      return ORDERS.test(clause) && RECOMMENDS.test(clause) && !FORBIDS.test(clause);
    }).map((span) => nameOf(span[1]!))
  );
}

/** Why code that obeys the rule would fail a linter, or null. */
function whyRefused(advice: Advice, linters: Linters): string | null {
  const inCode = recommended(advice, SPAN);
  const inProse = recommended(advice, IN_PROSE).map((name) => name.toLowerCase());
  const spellings = (name: string): string[] => [name, name.replace(/\.js$/, ""), name.replace(/\.js$/, "js")];
  for (const name of new Set([...inCode, ...inProse].flatMap(spellings))) {
    const banned = banOf(name, advice, linters, 0.5);
    const takes = (member: string): boolean => advice.rule.text.includes(`\`${member}\` from \`${name}\``);
    if (banned && !namesExempt(banned, advice) && (banned.ban.members?.some(takes) ?? true)) {
      const said = banned.ban.message && ` It says: ${JSON.stringify(banned.ban.message)}.`;
      return `This says to use ${name}, which ${cite(banned.setting)} bans.${said}`;
    }
    const claim = NAMES.includes(name) && inCode.includes(name) && claimsOf(`no \`${name}\``)![0]!;
    const found = claim && fitsLanguage(claim, advice.scope) && settingFor(claim, advice, linters, () => true);
    if (found && !namesExempt(found, advice)) return `This says to use ${name}, which ${cite(found.setting)} bans.`;
  }
  for (const claim of claimsIn(advice)) {
    const found = settingFor(claim, advice, linters, clashes);
    // A default may be overridden by a flag, and two tools may disagree.
    if (!found || found.exempt.length > 0 || found.setting.label === "its default") continue;
    if (settingFor(claim, advice, linters, agrees)) continue;
    return `${cite(found.setting)} asks for something else: ${found.setting.value}.`;
  }
  return null;
}

function compare(advice: Advice, linters: Linters): Finding | null {
  const { document: { name: file }, rule: { line, end } } = advice;
  const message = whyRefused(advice, linters);
  const remedy = "Code that obeys the rule fails the check. Correct the rule, or the config.";
  return message ? { file, line, end, kind: "against-linter", message, remedy } : enforced(advice, linters);
}

export const comparedWithLinters: Check = {
  kinds: {
    "against-linter": { summary: "Advice that fails the project's linter", isFalse: true },
    "enforced": { summary: "A rule that a gate or a linter enforces" },
  },
  async find({ documents, repository, skip }): Promise<Finding[]> {
    if (!repository) {
      skip("enforced", "The project is too large to look for its linters' configs.");
      return [];
    }
    const advice = documents.flatMap((document) => adviceIn(document, repository));
    if (advice.length === 0) return [];
    const linters = await Linters.read(repository, skip);
    return advice.flatMap((one) => {
      const found = orRefusal(() => compare(one, linters));
      if (!(found instanceof Refusal)) return found ?? [];
      skip("enforced", `No rule of ${one.document.name} was compared with a linter: ${found.message}`);
      return [];
    });
  },
};
