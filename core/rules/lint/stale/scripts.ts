import { join } from "@std/path";
import { didYouMean } from "../../../base/nearest.ts";
import { diffsOf } from "../project/history.ts";
import { readManifest } from "../project/manifests.ts";
import type { Check, LintInput } from "../check.ts";
import type { Finding } from "../finding.ts";
import { nameOf, parentOf, pathFrom } from "../project/relative.ts";
import type { Repository } from "../project/repository.ts";
import { cutOfEntry } from "../markdown/cuts.ts";
import { isHypothetical, isOfOtherTime } from "../markdown/stance.ts";
import { type Statement, statementsOf } from "../markdown/statements.ts";
import { type Runner, TASK_FILES, tasksOf } from "../project/tasks.ts";

const PLACEHOLDER = /^(?:foo|bar|script|task|target|recipe|name|command|x{1,3}|env|[A-Z_]+)$|[:-]$/;
const FOLDER_FLAG = /^(?:-C|--dir|--directory|--prefix|--cwd)$/;
const PACKAGE_FLAG = /^(?:-F|--filter|--workspace)$/;
const PLAIN_FLAG = /^(?:-[srwBk]|-j\d*|--(?:silent|recursive|parallel|workspaces|workspace-root)|--jobs=\d+)$/;
const BUILT_IN = new Set(
  ("add audit bin build cache check config create dedupe deploy dlx doctor env exec fetch help import info init install " +
    "licenses link list login outdated pack patch prune publish rebuild remove run server setup start store test " +
    "unlink up update upgrade version why x").split(" "),
);
const NOUNS = { package: "script", deno: "task", make: "target", just: "recipe" };

interface Call {
  runner: Runner;
  names: string[];
  /** The folder that a flag gives. */
  folder?: string;
  /** The package that a filter gives. */
  filter?: string;
  /** `yarn x` and `bun run x` also start programs, so only the history can tell that a script is meant. */
  mayBeProgram?: boolean;
}

/** Null unless the words start a task. */
function callOf([tool = "", ...args]: string[]): Call | null {
  const runner = /^(?:npm|pnpm|yarn|bun)$/.test(tool) ? "package" : tool;
  if (runner !== "package" && runner !== "deno" && runner !== "make" && runner !== "just") return null;
  if (args.some((arg) => /^(?:--if-present|-f|--file|--justfile)(?:=|$)/.test(arg))) return null;
  const call: Call = { runner, names: [] };
  const words: string[] = [];
  for (let at = 0; at < args.length && !/^(?:--$|\d?>)/.test(args[at]!); at++) {
    const [flag = "", value] = args[at]!.split("=");
    const isForTask = runner !== "make" && tool !== "npm" && words.some((word) => !/^(?:run|task)$/.test(word));
    if (isForTask) break;
    if (FOLDER_FLAG.test(flag)) call.folder = value ?? args[++at];
    else if (PACKAGE_FLAG.test(flag) || `${tool} ${flag}` === "npm -w" || `${tool} ${flag}` === "yarn workspace") {
      call.filter = value ?? args[++at];
    } else if (flag.startsWith("-")) {
      if (!PLAIN_FLAG.test(args[at]!)) return null;
    } else if (value === undefined) words.push(flag);
  }
  const [verb = "", name = ""] = words;
  if (runner === "make") call.names = words;
  else if (runner === "just") call.names = [verb];
  else if (runner === "deno") call.names = verb === "task" ? [name] : [];
  else if (verb === "run" || verb === "run-script") {
    return { ...call, names: [name], mayBeProgram: !/npm/.test(tool) && !name.includes(":") };
  } else if (/npm/.test(tool) && verb === "test") call.names = [verb];
  else if (tool !== "npm" && (!BUILT_IN.has(verb) || (tool !== "bun" && /^(?:build|test)$/.test(verb)))) {
    return { ...call, names: [verb], mayBeProgram: !verb.includes(":") };
  }
  return call;
}

/** The commands of a line. In a block with no language, "make sure that it builds" is prose. */
function commandsIn({ text, fence }: Statement): string[] {
  if (!fence) return [...text.matchAll(/`([^`]+)`/g)].map((match) => match[1]!);
  if (fence.language === "") return /^\s*(?:make|just) [a-z]+ [a-z]+/.test(text) ? [] : [text];
  return /^(?:(?:ba|z|fi)?sh|shell|console|powershell)$/.test(fence.language) ? [text] : [];
}

/** Reads each task file once. */
class TaskFiles {
  readonly #tasks = new Map<string, string[] | null>();
  readonly #changes = new Map<string, string>();
  #packages?: Map<string | undefined, string>;

  constructor(private readonly repository: Repository, private readonly skip: LintInput["skip"]) {}

  tasks(file: string, runner: Runner): string[] | null {
    if (!this.#tasks.has(file)) this.#tasks.set(file, tasksOf(join(this.repository.top, file), runner));
    const tasks = this.#tasks.get(file) ?? null;
    if (!tasks) this.skip("missing-script", `Not every ${NOUNS[runner]} of ${file} can be known by reading it.`);
    return tasks;
  }

  /** Whether a package.json once had this script, and the name is not also a program's. */
  async hadScript(file: string, name: string): Promise<boolean> {
    const { top, inGit } = this.repository;
    if (inGit && !this.#changes.has(file)) this.#changes.set(file, await diffsOf(top, file, ["-p", "-U0"]));
    const command = new RegExp(`^-\\s*"${name}": *"([a-z.][^"]*)`, "m").exec(this.#changes.get(file) ?? "")?.[1];
    const isProgram = command?.split(" ")[0] === name ||
      new RegExp(`["/]${name}"\\s*:`).test(this.repository.text(file) ?? "");
    return command !== undefined && !isProgram && !/^(?:workspace|catalog|npm|file|link):|^latest$/.test(command);
  }

  /** The files of which one must define the task. A bare command may be meant for any package. */
  filesFor({ runner, filter }: Call, folder: string, isExact: boolean): string[] {
    const { repository } = this;
    const names = runner === "deno" ? [...TASK_FILES.deno, ...TASK_FILES.package] : TASK_FILES[runner];
    const all = names.flatMap((name) => repository.named(name));
    if (filter !== undefined) {
      this.#packages ??= new Map(
        repository.named("package.json").map((file) => [readManifest(join(repository.top, file))?.name, file]),
      );
      const file = this.#packages.get(filter);
      return all.filter((other) => other === file || parentOf(other) === pathFrom(folder, filter));
    }
    if (isExact && runner !== "deno") return all.filter((file) => parentOf(file) === folder);
    const own = all.filter((file) => TASK_FILES[runner].includes(nameOf(file)))
      .filter((file) => parentOf(file) === "" || `${folder}/`.startsWith(`${parentOf(file)}/`))
      .sort((a, b) => b.length - a.length);
    return own.length === 0 ? [] : [...new Set([...own, ...all])];
  }

  /** The file that should define the task, with what it has. Null when the task exists or may. */
  lacking(call: Call, name: string, folder: string, isExact: boolean): { file: string; has: string[] } | null {
    const files = this.filesFor(call, folder, isExact);
    const runnerOf = (file: string): Runner => nameOf(file) === "package.json" ? "package" : call.runner;
    const lists = files.map((file) => this.tasks(file, runnerOf(file)));
    if (files.length === 0 || lists.some((list) => list === null || list.includes(name))) return null;
    if (call.runner === "make") {
      // Make needs no rule for a file that is there, or that it can compile from a source of the same name.
      const path = pathFrom(parentOf(files[0]!), name)!;
      if (["", ".c", ".cc", ".cpp", ".sh"].some((end) => this.repository.has(path + end))) return null;
    }
    return { file: files[0]!, has: lists[0]! };
  }
}

/** Package scripts, Deno tasks, make targets and just recipes that nothing defines. */
async function find({ documents, repository, skip }: LintInput): Promise<Finding[]> {
  if (!repository) return [];
  const files = new TaskFiles(repository, skip);
  const findings: Finding[] = [];
  for (const document of documents) {
    const home = repository.pathOf(document.folder);
    let [block, folder, moved]: [unknown, string | null, boolean] = [null, home, false];
    for (const statement of statementsOf(document)) {
      if (block !== (statement.fence ?? statement.passage)) {
        [block, folder, moved] = [statement.fence ?? statement.passage, home, false];
        // "In `../site/`, run" leaves the project, as a `cd` does.
        const place = /\b(?:in|inside|from) `([^`\s]*\/[^`\s]*)`/i.exec(statement.passage)?.[1];
        if (place && !repository.named(pathFrom("", place) ?? place).length) folder = null;
      }
      for (const command of commandsIn(statement)) {
        // Only a `cd` on the same line is sure to hold: the lines of a block are often alternatives.
        let isExact = false;
        for (const part of command.trim().replace(/^\$ /, "").split(/(?:^|\s)#/)[0]!.split(/&&|\|\||;| \| /)) {
          const words = part.trim().replace(/^\(|\)$/g, "").replace(/["']/g, "").split(/\s+/);
          while (/^\w+=/.test(words[0] ?? "")) words.shift();
          if (/^(?:cd|pushd)$/.test(words[0] ?? "") && folder !== null) {
            [folder, isExact, moved] = [pathFrom(folder, words[1] ?? "~"), !moved, true];
          }
          if (words[1] === "clone") folder = null;
          const call = callOf(words);
          const at = folder === null ? null : pathFrom(folder, call?.folder ?? "");
          if (!call || at === null || !repository.folders.has(at)) continue;
          if (isOfOtherTime(statement) || isHypothetical(statement, command)) continue;
          if (call.names.some((name) => /^(?:sure|it|the|a|an)$/.test(name))) continue;
          for (const name of call.names.filter((name) => /^[a-z][\w:-]*$/i.test(name) && !PLACEHOLDER.test(name))) {
            const lack = files.lacking(call, name, at, isExact || call.folder !== undefined);
            if (!lack || (call.mayBeProgram && !await files.hadScript(lack.file, name))) continue;
            const [noun, hint] = [NOUNS[call.runner], didYouMean(name, lack.has)];
            const fix = hint === "" && part === command && call.names.length === 1 && cutOfEntry(statement, command);
            findings.push({
              file: document.piece.name,
              line: statement.line,
              kind: "missing-script",
              message: `${lack.file} has no ${noun} ${name}.`,
              remedy: `Name a ${noun} that exists, or delete the line.${hint}`,
              ...fix && { fix },
            });
          }
        }
      }
    }
  }
  return findings;
}

export const missingScripts: Check = {
  kinds: { "missing-script": { summary: "A script, task, target or recipe that nothing defines", isFalse: true } },
  find,
};
