// When a section is needed: always, in one folder, for one job, or for work on one subsystem.
import { excerpt } from "../../base/text.ts";
import { estimateTokens } from "../../host/tokens.ts";
import type { Lines } from "../finding.ts";
import { route } from "./links.ts";
import { ancestry, isTop, type Section, textOf } from "./outline.ts";
import type { Need } from "./places.ts";
import type { Source } from "./source.ts";
import { isEnglish, orderShare } from "./voice.ts";

/** Titles of what every task needs. Under `ALWAYS`, so does each subsection. */
const ALWAYS =
  /\b(?:important|critical|required|mandatory|every|always|never|do not|don't|reminders?|gotchas?|pitfalls|warnings?|constraints|boundaries|safety|security|principles|philosophy)\b/i;
const CONVENTIONS =
  /\b(?:rules?|conventions?|style|standards?|guidelines?|practices|patterns|naming|logging|error handling|personality|tone|language)\b/i;
const ROUTINE =
  /\b(?:commands?|scripts|build(?:ing)?|test(?:s|ing)?|lint(?:ing)?|format(?:ting)?|commits?|git|pull requests?|PRs?|workflow|verification|quick|start here|development|ports)\b/i;
const SUMMARY =
  /^(?:(?:project|repo|repository|high-level|system|core|code|codebase) )?(?:overview|summary|about|introduction|purpose|context|architecture(?: overview| notes)?|(?:tech(?:nology)? )?stack|what (?:this|it|is)\b.*)$/i;
const JOB =
  /\b(?:releas(?:es?|ing)|publishing|deploy(?:ing|ments?)?|troubleshooting|debugging|common (?:issues|problems|errors)|faq|migrating|upgrading|version bump|bumping|benchmarking|profiling|installation|onboarding|first-time setup|runbook|backport(?:s|ing)?)\b|^(?:how to|(?:when )?(?:adding|creating) (?:an?|new))\b|发布|部署|故障排|リリース|デプロイ|トラブルシュ/i;
const REFERENCE =
  /\b(?:features|reference|endpoints|schemas?|models|statistics|diagram|index|usage|examples?|integrations?|internals|architecture|structure|components|configuration|information)\b/i;
/** The head of a table, or the start of an item, that leads from a task to a place. */
const MAP =
  /^\|\s*(?:task|goal|to |if you|when|i want|need|area|what)[^\n]*\b(?:where|location|look|go to|place|files?|path)\b|^\s*[-*] (?:to (?:add|change)|new )[^\n]*`[^`\n]*\//im;
const ORDERS_IN_REFERENCE = 0.15;
const RUNS = /^\s*(?:```|~~~)(?:ba|z)?sh|^\s*(?:```|~~~)(?:shell|console)/m;

/** A need, and the evidence for it, which ends the sentence "This section ...". */
export interface Reason extends Need {
  kind: "folder" | "job" | "reference";
  evidence: string;
}

function within(section: Section): Section[] {
  return [section, ...section.children.flatMap(within)];
}

/** The paths of the repository that the lines name, relative to the document's folder. A folder ends in a slash. */
export function pathsIn({ document, repository }: Source, { line, end }: Lines): string[] {
  const base = route(repository!.top, document.folder);
  const named = document.mentions.filter((one) => one.form !== "shell" && line <= one.line && one.line <= end)
    .map(({ text }) => text.replace(/^\.\//, "").replace(/\/?\*.*|\/$/, "")).filter((path) =>
      /^[\w.][\w./-]*$/.test(path)
    );
  return [...new Set(named)].flatMap((path) => {
    const whole = base ? `${base}/${path}` : path;
    if (repository!.folders.has(whole)) return [`${path}/`];
    return repository!.named(whole).includes(whole) ? [path] : [];
  });
}

/** The deepest folder that holds every path, unless it holds half the repository, where most work is done anyway. */
function folderOf({ repository, document }: Source, paths: readonly string[]): string | null {
  const [first = [], ...rest] = paths.map((path) => path.split("/").slice(0, -1));
  const differs = first.findIndex((part, at) => rest.some((parts) => parts[at] !== part));
  const folder = first.slice(0, differs < 0 ? undefined : differs).join("/");
  if (folder === "" || /^(?:\.|docs?\b|src$|lib$|app$|scripts$|tests?$)/.test(folder)) return null;
  const prefix = `${route(repository!.top, `${document.folder}/${folder}`)}/`;
  const { files } = repository!;
  return files.filter((file) => file.startsWith(prefix)).length <= Math.max(3, files.length / 2) ? folder : null;
}

/** The titles as a description has them: the section's own, and in brackets the first of those under it. */
function topicOf(section: Section): string {
  const parts = section.children.map(({ title }) => title.replace(/ \(.*/, "")).slice(0, 6).join(", ");
  const title = excerpt(section.title, 100);
  return parts ? `${title} (${excerpt(parts, 160)})` : title;
}

export function namesOf(section: Section): string[] {
  const [own, above] = ancestry(section).filter((one) => one === section || !isTop(one)).map(({ title }) =>
    title.replace(/ ?\(.*/, "")
  );
  const longer = above ? `${above} ${own}` : `${own} guide`;
  return /\w\W+\w/.test(own!) ? [own!, longer] : [longer, own!];
}

/** Null for a section that has to stay whole or in part: then its subsections are asked. */
export function reasonToMove(source: Source, section: Section): Reason | null {
  const { title } = section;
  const above = ancestry(section).filter((one) => !isTop(one)).map(({ title }) => title);
  if (isTop(section) || above.some((title) => ALWAYS.test(title)) || SUMMARY.test(title)) return null;
  const text = textOf(source.lines, section);
  const names = namesOf(section);
  const topic = topicOf(section);
  const isRoutine = (title: string): boolean => ROUTINE.test(title) && !JOB.test(title);
  if (JOB.test(title) && !ROUTINE.test(title.replace(/workflow|commands?/i, "")) && !CONVENTIONS.test(title)) {
    return { kind: "job", names, when: `for this job: ${topic}`, evidence: "is about one job" };
  }
  if (MAP.test(text) || isRoutine(title) || !isEnglish(text)) return null;

  const paths = pathsIn(source, section);
  const folder = folderOf(source, paths);
  const isTitled = folder?.split("/").some((part) => title.toLowerCase().split(/[^\w-]+/).includes(part.toLowerCase()));
  const share = orderShare(text);
  if (folder && !RUNS.test(text) && (isTitled || (paths.length >= 3 && !CONVENTIONS.test(title)))) {
    const evidence = `names only paths in ${folder}/, such as ${paths[0]}`;
    return { kind: "folder", names, folder, when: `before working in \`${folder}/\``, evidence };
  }

  if (share > ORDERS_IN_REFERENCE || CONVENTIONS.test(title)) return null;
  const staying = section.children.filter((child) =>
    within(child).some(({ title }) => ALWAYS.test(title) || SUMMARY.test(title))
  );
  const isLong = estimateTokens(text) >= 1000;
  if (
    !isLong && (staying.length > 0 || section.children.some(({ title }) => isRoutine(title) || CONVENTIONS.test(title)))
  ) return null;
  if (!isLong && above.slice(1).some((title) => CONVENTIONS.test(title) || isRoutine(title)) && share > 0) return null;
  const code = text.match(/`[^`\n]+`|^\s*(?:```|\|)/gm)?.length ?? 0;
  if (code < 4 && !above.some((title) => REFERENCE.test(title))) return null;
  const where = folder ? `, in \`${folder}/\`` : "";
  const evidence = `is reference: ${Math.round(100 - share * 100)}% of its prose describes, and orders nothing`;
  return { kind: "reference", names, when: `when the task involves ${topic}${where}`, evidence };
}
