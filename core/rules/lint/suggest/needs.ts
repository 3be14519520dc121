// When a section is needed: always, in one folder, for one job, or for work on one subsystem.
import { lineKinds } from "../../../base/markdown.ts";
import { excerpt } from "../../../base/text.ts";
import { estimateTokens } from "../../../host/tokens.ts";
import { isLeadIn } from "../../units/wording.ts";
import { type Lines, overlap } from "../finding.ts";
import { spansIn, textOf } from "../markdown/document.ts";
import { route } from "./links.ts";
import { isEnglish, orderShare } from "./orders.ts";
import { ancestry, isTop, type Section } from "./outline.ts";
import type { Source } from "./source.ts";

/** Titles of what every task needs. Under `ALWAYS`, so does each subsection. */
const ALWAYS =
  /\b(?:important|critical|required|mandatory|every|always(?!-)|never|do not|don't|reminders?|gotchas?|pitfalls|warnings?|constraints|boundaries|safety|security|principles|philosophy)\b/i;
const CONVENTIONS =
  /\b(?:rules?|conventions?|style|standards?|guidelines?|practices|patterns|naming|logging|error handling|personality|tone|language)\b/i;
const ROUTINE =
  /\b(?:commands?|scripts|build(?:ing)?|test(?:s|ing)?|lint(?:ing)?|format(?:ting)?|commits?|git|pull requests?|PRs?|workflow|verification|quick|start here|development|ports|skills?)\b/i;
const SUMMARY =
  /^(?:(?:project|repo|repository|high-level|system|core|code|codebase) )?(?:overview|summary|about|introduction|purpose|context|architecture(?: overview)?|(?:tech(?:nology)? )?stack|what (?:this|it|is)\b.*)$/i;
const JOB =
  /\b(?:releas(?:es?|ing)|publishing|deploy(?:ing|ments?)?|troubleshooting|debugging|common (?:issues|problems|errors)|faq|migrating|upgrading|version bump|bumping|benchmarking|profiling|installation|onboarding|first-time setup|runbook|triag(?:e|ing)|backlog management|(?:context|disaster|session) recovery|(?:initial|local|machine|environment) setup|rollbacks?|hotfix(?:es)?|backport(?:s|ing)?)\b|^(?:how to|(?:when )?(?:adding|creating) (?:an?|new))\b|发布|部署|故障排|リリース|デプロイ|トラブルシュ/i;
const REFERENCE =
  /\b(?:features|reference|endpoints|schemas?|models|statistics|diagram|index|usage|examples?|integrations?|internals|architecture|structure|components|configuration|information|env(?:ironment)? var(?:iable)?s|glossary)\b/i;
/** The head of a table, or the start of an item, that leads from a task to a place. */
const MAP =
  /^\|\s*(?:task|goal|to |if you|when|i want|need|area|what)[^\n]*\b(?:where|location|look|go to|place|files?|path)\b|^\s*[-*] (?:to (?:add|change)|new )[^\n]*`[^`\n]*\//im;
/** A section that opens so says itself when it is needed. */
const ON_REQUEST = /^(?:when|if) (?:(?:you are |you're )?asked|the user asks(?: you)?) (?:to|for) ([^,.\n]{3,80}),/i;
/** It means nothing apart from its neighbours. */
const PART = /^(?:option|step|phase|method|example|why|notes?|exceptions?)\b/i;
const LEFT_BY_A_MOVE = /^(?:Read `[^`\n]+\.md` (?:when|for|before|to) |The rest is in `)/m;
/** A short section that leads to other pages has been moved already. */
const LEADS_ON = /\b(?:see|read) [[`][^`\s]{1,200}\.md\b/i;
/** A path, or a name of several words. */
const TERM = /^(?=.*(?:[a-z][A-Z]|[a-z][_/][a-z]|\w\.[a-z]{1,5}$))[A-Za-z][\w./-]{4,39}$/;
const LABEL = /^(?:[-*+] |\d+\. |\| )\*\*(\w[\w/-]{2,20}(?: [\w/-]{1,20}){0,2}):?\*\*/gm;
const PROGRAM = /^(?:\$ )?([a-z][\w-]{1,30}(?: [a-z][\w:-]{1,30}(?= |$))?)(?: |$)/;
const MOST_TERMS = 5;
/** One this long names its parts already. */
const LONG_CUE = 120;
const ORDERS_IN_REFERENCE = 0.15;
const RUNS = /^\s*(?:```|~~~)(?:ba|z)?sh|^\s*(?:```|~~~)(?:shell|console)/m;

/** When some text is needed. */
export interface Reason {
  kind: "folder" | "job" | "reference";
  /** Names for its file, the best first. */
  names: string[];
  /** It ends the sentence "Read this ...". */
  when: string;
  /** The one folder for whose files it is needed, relative to the document's. */
  folder?: string;
  /** It ends the sentence "This section ...". */
  evidence: string;
}

/** The paths of the repository that the lines name, relative to the document's folder. A folder ends in a slash. */
export function pathsIn({ folder, mentions, repository }: Source, { line, end }: Lines): string[] {
  const base = route(repository!.top, folder);
  const named = mentions.filter((one) => line <= one.line && one.line <= end)
    .flatMap(({ text }) => /[./]/.test(text) ? text.replace(/^\.\//, "").replace(/\/?\*.*|\/$/, "") : [])
    .filter((path) => /^[\w.][\w./-]*$/.test(path));
  return [...new Set(named)].flatMap((path) => {
    const whole = base ? `${base}/${path}` : path;
    if (repository!.folders.has(whole)) return [`${path}/`];
    return repository!.lists(whole) ? [path] : [];
  });
}

/** The deepest folder that holds every path, unless it holds a third of the repository, where most work is done anyway. */
function folderOf({ repository, folder: home }: Source, paths: readonly string[]): string | null {
  const [first = [], ...rest] = paths.map((path) => path.split("/").slice(0, -1));
  const differs = first.findIndex((part, at) => rest.some((parts) => parts[at] !== part));
  const folder = first.slice(0, differs < 0 ? undefined : differs).join("/");
  if (folder === "" || /^(?:\.|docs?\b|src$|lib$|app$|scripts$|tests?$)/.test(folder)) return null;
  const prefix = `${route(repository!.top, `${home}/${folder}`)}/`;
  const { files } = repository!;
  return files.filter((file) => file.startsWith(prefix)).length <= Math.max(3, files.length / 3) ? folder : null;
}

/** The titles as a description has them: its parent's, its own, and in brackets the first of those under it. */
function topicOf(section: Section): string {
  const parts = section.children.map(({ title }) => title.replace(/ \(.*/, "")).slice(0, 6).join(", ");
  const title = excerpt(titlesOf(section).slice(0, 2).reverse().join(": "), 140);
  return parts ? `${title} (${excerpt(parts, 160)})` : title;
}

/** A title such as "Usage" does not tell an agent when to read on, so the text's most used names are added to it. */
export function withTerms({ kind, when }: Reason, text: string): string {
  if (kind === "folder" || when.startsWith("to ") || when.length > LONG_CUE) return when;
  const lines = text.split("\n");
  const [kinds, runs] = [lineKinds(lines), RUNS.test(text)];
  const prose = lines.filter((_, at) => kinds[at] === "prose").join("\n");
  const labels = [...prose.matchAll(LABEL)].map((match) => match[1]!);
  const spans = spansIn(prose).filter((span) => TERM.test(span));
  const programs = lines.flatMap((line, at) => kinds[at] === "code" && runs ? PROGRAM.exec(line)?.[1] ?? [] : []);
  const named = labels.length >= 3 ? labels : spans.length > 0 ? [...spans, ...labels] : [...labels, ...programs];
  const terms = [...Map.groupBy(named, (term) => term).values()].sort((a, b) => b.length - a.length)
    .map(([term]) => term!).filter((term) => !when.toLowerCase().includes(term.toLowerCase()));
  return terms.length > 0 ? `${when}. It covers ${terms.slice(0, MOST_TERMS).join(", ")}` : when;
}

/** Names for its file. A short title gets its parent's before it, since "Key files" alone says nothing. */
export function namesOf(section: Section): string[] {
  const [own = "", above] = titlesOf(section).map((title) => title.replace(/ ?\(.*/, ""));
  const words = own.split(" ").length;
  const longer = above ? `${above.split(" ").slice(0, 3).join(" ")} ${own}` : `${own} guide`;
  return words > (above ? 2 : 1) ? [own, longer] : [longer, own];
}

/** Its own title, and those above it but for the file's. */
function titlesOf(section: Section): string[] {
  return ancestry(section).filter((one) => !isTop(one)).map(({ title }) => title);
}

/** Whether a title says that what is under it holds in every session. */
export function appliesAlways(title: string): boolean {
  return ALWAYS.test(title);
}

function isRoutine(title: string): boolean {
  return ROUTINE.test(title) && !JOB.test(title) && !/\b(?:architecture|internals|stages)$/i.test(title);
}

const isGeneral = (title: string): boolean => CONVENTIONS.test(title) || isRoutine(title);

/** Whether it sums the project up, or is what its parent leads up to. */
function isSummary(section: Section): boolean {
  const { title, body, children } = section.parent!;
  const isLedTo = body.length > 0 ? isLeadIn(body.at(-1)!.words) : /overview|summary/i.test(title);
  return (SUMMARY.test(section.title) && isTop(section.parent!)) || (children[0] === section && isLedTo);
}

/** The folder that a section is about: by its title, by most of its rules, or by many paths. */
function ownFolder(source: Source, section: Section, paths: readonly string[]): string | null {
  const folder = folderOf(source, paths);
  if (!folder) return null;
  const words = section.title.toLowerCase().split(/[^\w-]+/);
  if (folder.toLowerCase().split("/").some((part) => words.includes(part))) return folder;
  const rules = source.rules.filter((rule) => overlap(rule, section));
  const naming = rules.filter(({ text }) => text.includes(`${folder}/`)).length;
  if (isGeneral(section.title)) return naming === rules.length && naming > 1 ? folder : null;
  return paths.length > 1 && naming * 2 >= rules.length ? folder : null;
}

/** Whether it describes the code, and neither it nor a part of it is a convention or a command of every day. */
function isReference({ lines }: Source, section: Section, text: string): boolean {
  const titles = titlesOf(section);
  const share = orderShare(text);
  if (share > ORDERS_IN_REFERENCE || isGeneral(section.title)) return false;
  const tokens = estimateTokens(text);
  if (tokens < 300 && LEADS_ON.test(text)) return false;
  const instructs = (part: string): boolean => estimateTokens(part) > 300 && orderShare(part) > 2 * ORDERS_IN_REFERENCE;
  if (section.children.some((child) => instructs(textOf(lines, child)))) return false;
  const parts = section.children.filter(({ title }) => isGeneral(title));
  const isLong = tokens >= 1000;
  if (parts.length > (isLong ? section.children.length / 4 : 0)) return false;
  if (!isLong && share > 0 && titles.slice(1).some(isGeneral)) return false;
  const code = text.match(isLong ? /`[^`\n]+`|^ *(?:```|\||- \*\*)/gm : /`[^`\n]+`|^ *(?:```|\|)/gm)?.length ?? 0;
  return code >= 4 || titles.some((title) => REFERENCE.test(title));
}

/** Null for a section that has to stay whole or in part: then its subsections are asked. */
export function reasonToMove(source: Source, section: Section): Reason | null {
  const { title } = section;
  if (isTop(section) || titlesOf(section).some(appliesAlways) || isSummary(section) || PART.test(title)) return null;
  const text = textOf(source.lines, section);
  if (LEFT_BY_A_MOVE.test(text) || (LEADS_ON.test(text) && estimateTokens(text) < 120)) return null;
  const names = namesOf(section);
  const topic = topicOf(section);
  if (JOB.test(title) && !ROUTINE.test(title.replace(/workflow|commands?/i, "")) && !CONVENTIONS.test(title)) {
    return { kind: "job", names, when: `for this job: ${topic}`, evidence: "is needed for one job only" };
  }
  const [opening, ...others] = section.body;
  const request = ON_REQUEST.exec(opening?.kind === "paragraph" ? opening.words : "")?.[1];
  // A second paragraph or a subsection may be about something else.
  const isOneJob = section.children.length === 0 && others.every(({ kind }) => kind !== "paragraph");
  if (request && isOneJob && !isRoutine(`${title} ${request}`)) {
    return { kind: "job", names, when: `for this job: ${topic} (${request})`, evidence: "is needed only on request" };
  }
  if (MAP.test(text) || !isEnglish(text)) return null;
  const paths = pathsIn(source, section);
  const folder = RUNS.test(text) ? null : ownFolder(source, section, paths);
  if (folder) {
    const evidence = `names only paths in ${folder}/, such as ${paths[0]}`;
    return { kind: "folder", names, folder, when: `before working in \`${folder}/\``, evidence };
  }
  if (!isReference(source, section, text)) return null;
  const evidence = "is reference: it describes, and gives next to no orders";
  return { kind: "reference", names, when: `when the task involves ${topic}`, evidence };
}
