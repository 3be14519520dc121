import { basename, dirname, join } from "@std/path";
import { parse } from "@std/yaml";
import { splitFrontMatter } from "../../../base/markdown.ts";
import { plainText } from "../../../base/text.ts";
import { statOf } from "../../../base/store/paths.ts";
import { plainFilesIn } from "../../scratch.ts";
import type { Layout } from "./layout.ts";
import type { Target } from "../../client.ts";

/** The keys that only describe a skill. Any other, such as `hooks` or `allowed-tools`, may make it act. */
const DESCRIPTIVE_KEYS = [
  ...["name", "description", "when_to_use", "argument-hint", "arguments", "license", "version", "metadata"],
  ...["compatibility", "user-invocable", "disable-model-invocation", "model", "effort", "paths"],
];

export function isSkill(path: string): boolean {
  return basename(path) === "SKILL.md";
}

/** Seeds each skill, with the other text files of its folder, as a skill of the project. */
export function stageSkills(layout: Layout, targets: readonly Target[]): void {
  const taken = new Set<string>();
  for (const { path, text } of targets) {
    const folder = dirname(path);
    let name = basename(folder);
    while (taken.has(name.toLowerCase())) name += "-2";
    taken.add(name.toLowerCase());
    if (text === null) continue;

    const { head, body } = splitFrontMatter(plainText(text));
    // `paths:` would hide the skill until a matching file is read, and a scratch folder has none.
    const listed = head.replace(/^paths[ \t]*:.*\n(?:[ \t-].*\n)*/m, "");
    const skill = head === "" ? body : `---\n${listed}---\n${body}`;
    // The client finds front matter behind looser fences than we do, so one that we cannot read may hold anything.
    const unread = head === "" && body.trimStart().startsWith("---");
    const acts = unread || /!`|```!/.test(skill) || !onlyDescribes(listed);
    layout.seed({ path: `.claude/skills/${name}/SKILL.md`, text: skill });
    if (acts) layout.program(path, skill);
    layout.arrivals.push({ kind: "skill", source: layout.nameOf(path), name, hasBody: body.trim() !== "" });

    // A SKILL.md at the top of a repository does not make all of the repository its attachments.
    for (const file of folder === layout.rootDir ? [] : plainFilesIn(folder)) {
      const source = join(folder, file);
      const content = isSkill(file) || /(^|\/)\./.test(file) ? null : layout.textOf(source);
      if (content === null) continue;
      const executable = ((statOf(source)?.mode ?? 0) & 0o100) !== 0;
      layout.seed({ path: `.claude/skills/${name}/${file}`, text: content, executable });
      if (acts) layout.program(source, content);
    }
  }
}

function onlyDescribes(head: string): boolean {
  let keys: string[];
  try {
    keys = Object.keys(parse(head) ?? {});
  } catch {
    // The client reads more than YAML allows, such as a colon in a description. So every line must be a plain key.
    keys = head.split("\n").filter((line) => line.trim() !== "").map((line) => line.split(":", 1)[0]!);
  }
  return keys.every((key) => DESCRIPTIVE_KEYS.includes(key));
}
