import { knownWord, type Word } from "../shell/analysis.ts";
import { type GitCall, HEAD } from "./call.ts";
import { isDryRun, isForced, isOn } from "./verbs.ts";

/** What a push or a fetch does to the refs that one refspec names. */
interface RefUpdate {
  /** A branch name, a pattern with `*`, or a full ref that is no branch. `HEAD` stands for the current branch. */
  target: Word;
  forced: boolean;
  deletes: boolean;
  /** Set when the refspec has no destination, so that git's config may choose another: see `pushedBranches`. */
  implicit: boolean;
}

interface Push {
  remote: Word | null;
  dryRun: boolean;
  /** Whether it has no refspec. It then has one update, of `HEAD`. */
  bare: boolean;
  updates: RefUpdate[];
}

const CURRENT_BRANCH =
  /^(?:@|(?:\$\(|`)git (?:branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref (?:-q )?--short HEAD)[)`])$/;

/** Reads one refspec. `$(git branch --show-current)` and its kin count as `HEAD`. */
export function readRefspec({ text, known }: Word, forced: boolean, deletes = false): RefUpdate {
  const colon = text.replace(/\$\{[^{}]*\}/g, (expansion) => " ".repeat(expansion.length)).lastIndexOf(":");
  const spec = text.replace(/^\+/, "");
  const name = (colon < 0 ? spec : text.slice(colon + 1) || "*").replace(/^(?:refs\/)?heads\//, "");
  const target = CURRENT_BRANCH.test(name) ? HEAD : { text: name, known: known || (colon >= 0 && !/[$`{]/.test(name)) };
  return { target, forced: forced || spec !== text, deletes: deletes || /^:./.test(spec), implicit: colon < 0 };
}

/** What a `git push` would do, as far as its arguments tell. */
export function readPush(call: GitCall): Push {
  const [remote = call.value("--repo") ?? null, ...words] = call.operands;
  const mirror = call.has("--mirror");
  const forced = mirror || isForced(call) || isOn(call, "--force-with-lease");
  const deletes = mirror || call.has("-d", "--delete");
  const specs = words.flatMap((word, at) =>
    word.text === "tag" ? [] : [words[at - 1]?.text === "tag" ? { ...word, text: `refs/tags/${word.text}` } : word]
  );
  if (mirror || call.has("--all", "--branches")) specs.push(knownWord("refs/heads/*"));
  if (call.has("--tags")) specs.push(knownWord("refs/tags/*"));
  const bare = specs.length === 0;
  if (bare) specs.push(HEAD);
  const prunes = (spec: Word): boolean => call.has("--prune") && spec.text.includes("*");
  const updates = specs.map((spec) => readRefspec(spec, forced, deletes || prunes(spec)));
  return { remote, dryRun: isDryRun(call), bare, updates };
}

/**
 * The remote's branches that an update reaches, once the current branch and git's config (the values of a lower-case
 * key) are taken into account. One that cannot be worked out is not `known`.
 */
export function pushedBranches(
  push: Push,
  { target, implicit, deletes }: RefUpdate,
  branch: Word,
  config: (key: string) => string[],
): Word[] {
  const named = (text: string): Word => text === "HEAD" ? branch : knownWord(text);
  const source = target.text === "HEAD" ? branch : target;
  if (!implicit || deletes || (target.text === "HEAD" && !push.bare)) return [source];
  const last = (key: string): string | undefined => config(key.toLowerCase()).at(-1);
  const remote = push.remote?.text ?? last(`branch.${branch.text}.pushRemote`) ?? last("remote.pushDefault") ??
    last(`branch.${branch.text}.remote`) ?? "origin";
  const mode = last("push.default");
  if (push.bare) {
    const specs = config(`remote.${remote.toLowerCase()}.push`);
    if (specs.length > 0) return specs.map((text) => named(readRefspec(knownWord(text), false).target.text));
    if (mode === "matching" || last(`remote.${remote}.mirror`) === "true") return [named("*")];
  }
  const upstream = mode === "upstream" || mode === "tracking" ? last(`branch.${source.text}.merge`) : undefined;
  return [upstream === undefined ? source : named(upstream.replace(/^refs\/heads\//, ""))];
}

/** Whether a target may be this branch: by name, as a pattern, or by the part of it that is known. */
export function mayName({ text, known }: Word, branch: string): boolean {
  if (known && !text.includes("*")) return text === branch;
  const head = text.split(/[*$`{]/, 1)[0]!;
  if (!known && head === text) return true;
  const tail = known ? text.slice(text.lastIndexOf("*") + 1) : "";
  return [branch, `refs/heads/${branch}`].some((name) => name.startsWith(head) && name.endsWith(tail));
}
