import { memoized } from "../../../base/memo.ts";
import { didYouMean } from "../../../base/nearest.ts";
import { wordSet } from "../../../base/prose/words.ts";
import type { Check, LintInput } from "../check.ts";
import type { Finding } from "../finding.ts";
import { cutOfEntry } from "../markdown/cuts.ts";
import type { Document } from "../markdown/document.ts";
import { type Statement, statementsOf, statesAsFact } from "../markdown/statements.ts";
import { diffsOf } from "../project/history.ts";
import { parseManifest } from "../project/manifests.ts";
import { nameOf, parentOf, pathFrom } from "../project/relative.ts";
import type { Repository } from "../project/repository.ts";
import { PACKAGE, type Runner, RUNNERS } from "../project/tasks.ts";

const PLACEHOLDER = /^(?:foo|bar|script|task|target|recipe|name|command|x{1,3}|env|[A-Z_]+)$|[:-]$/;
const FOLDER_FLAG = /^(?:-C|--dir|--directory|--prefix|--cwd)$/;
const PACKAGE_FLAG = /^(?:-F|--filter|--workspace)$/;
const PLAIN_FLAG = /^(?:-[srwBk]|-j\d*|--(?:silent|recursive|parallel|workspaces|workspace-root)|--jobs=\d+)$/;
const BUILT_IN = wordSet(`add audit bin build cache check config create dedupe deploy dlx doctor env exec fetch help
  import info init install licenses link list login outdated pack patch prune publish rebuild remove run server setup
  start store test unlink up update upgrade version why x`);

interface Call {
  tool: string;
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
  const runner = RUNNERS.get(tool);
  if (!runner || args.some((arg) => /^(?:--if-present|-f|--file|--justfile)(?:=|$)/.test(arg))) return null;
  const call: Call = { tool, runner, names: [] };
  const words: string[] = [];
  for (let at = 0; at < args.length && !/^(?:--$|\d?>)/.test(args[at]!); at++) {
    const [flag = "", value] = args[at]!.split("=");
    const isForTask = tool !== "make" && tool !== "npm" && words.some((word) => !/^(?:run|task)$/.test(word));
    if (isForTask) break;
    if (FOLDER_FLAG.test(flag)) call.folder = value ?? args[++at];
    else if (PACKAGE_FLAG.test(flag) || `${tool} ${flag}` === "npm -w" || `${tool} ${flag}` === "yarn workspace") {
      call.filter = value ?? args[++at];
    } else if (flag.startsWith("-")) {
      if (!PLAIN_FLAG.test(args[at]!)) return null;
    } else if (value === undefined) words.push(flag);
  }
  const [verb = "", name = ""] = words;
  if (tool === "make") return { ...call, names: words };
  if (tool === "just") return { ...call, names: [verb] };
  if (tool === "deno") return verb === "task" ? { ...call, names: [name] } : null;
  const isNpm = /npm/.test(tool);
  if (/^run(?:-script)?$/.test(verb)) return { ...call, names: [name], mayBeProgram: !isNpm && !name.includes(":") };
  if (isNpm && verb === "test") return { ...call, names: [verb] };
  const isScript = tool !== "npm" && (!BUILT_IN.has(verb) || (tool !== "bun" && /^(?:build|test)$/.test(verb)));
  return isScript ? { ...call, names: [verb], mayBeProgram: !verb.includes(":") } : null;
}

/** The commands of a line. In a block with no language, "make sure that it builds" is prose. */
function commandsIn({ text, fence }: Statement): string[] {
  if (!fence) return [...text.matchAll(/`([^`]+)`/g)].map((match) => match[1]!);
  if (fence.language === "") return /^\s*(?:make|just) [a-z]+ [a-z]+/.test(text) ? [] : [text];
  return /^(?:(?:ba|z|fi)?sh|shell|console|powershell)$/.test(fence.language) ? [text] : [];
}

/** A call in a document, and where it runs. */
interface Use extends Call {
  statement: Statement;
  /** The command, when the call is all of it. */
  command?: string;
  folder: string;
  /** The line itself says that it runs in that folder. */
  isExact: boolean;
}

/** The calls that are stated as working, and that run in a folder of the project. */
function* usesIn(document: Document, repository: Repository): Generator<Use> {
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
        if (!call || at === null || !repository.folders.has(at) || !statesAsFact(statement, command)) continue;
        if (call.names.some((name) => /^(?:sure|it|the|a|an)$/.test(name))) continue;
        const where = { folder: at, isExact: isExact || call.folder !== undefined };
        yield { ...call, statement, ...part === command && { command }, ...where };
      }
    }
  }
}

/** Reads each task file once. */
class TaskFiles {
  readonly #tasksIn = memoized((file: string) => {
    const { noun, tasksIn } = [...RUNNERS.values()].find(({ files }) => files.includes(nameOf(file)))!;
    const text = this.repository.text(file);
    const tasks = text === null ? null : tasksIn(text);
    if (!tasks) this.skip("missing-script", `Not every ${noun} of ${file} can be known by reading it.`);
    return tasks;
  });
  readonly #changesOf = memoized((file: string) => diffsOf(this.repository.top, file, ["-p", "-U0"]));
  #packages?: Map<string | undefined, string>;

  constructor(private readonly repository: Repository, private readonly skip: LintInput["skip"]) {}

  /** Whether a package.json once had this script, and the name is not also a program's. */
  async hadScript(file: string, name: string): Promise<boolean> {
    if (!this.repository.inGit) return false;
    const command = new RegExp(`^-\\s*"${name}": *"([a-z.][^"]*)`, "m").exec(await this.#changesOf(file))?.[1];
    const isProgram = command?.split(" ")[0] === name ||
      new RegExp(`["/]${name}"\\s*:`).test(this.repository.text(file) ?? "");
    return command !== undefined && !isProgram && !/^(?:workspace|catalog|npm|file|link):|^latest$/.test(command);
  }

  /** The files of which one must define the task. A bare command may be meant for any package. */
  #filesFor({ tool, runner, filter, folder, isExact }: Use): string[] {
    const { repository } = this;
    const all = [...runner.files, ...tool === "deno" ? PACKAGE.files : []].flatMap((name) => repository.named(name));
    if (filter !== undefined) {
      this.#packages ??= new Map(
        repository.named("package.json").map((file) => [parseManifest(repository.text(file))?.name, file]),
      );
      const file = this.#packages.get(filter);
      return all.filter((other) => other === file || parentOf(other) === pathFrom(folder, filter));
    }
    if (isExact && tool !== "deno") return all.filter((file) => parentOf(file) === folder);
    const own = all.filter((file) => runner.files.includes(nameOf(file)))
      .filter((file) => parentOf(file) === "" || `${folder}/`.startsWith(`${parentOf(file)}/`))
      .sort((a, b) => b.length - a.length);
    return own.length === 0 ? [] : [...new Set([...own, ...all])];
  }

  /** The file that should define the task, with what it has. Null when the task exists or may. */
  lacking(use: Use, name: string): { file: string; has: string[] } | null {
    const files = this.#filesFor(use);
    const lists = files.map(this.#tasksIn);
    if (files.length === 0 || lists.some((list) => list === null || list.includes(name))) return null;
    // Make needs no rule for a file that is there, or that it can compile from a source of the same name.
    const exists = (end: string): boolean => this.repository.has(pathFrom(parentOf(files[0]!), name) + end);
    if (use.tool === "make" && ["", ".c", ".cc", ".cpp", ".sh"].some(exists)) return null;
    return { file: files[0]!, has: lists[0]! };
  }
}

/** Package scripts, Deno tasks, make targets and just recipes that nothing defines. */
async function find({ documents, repository, skip }: LintInput): Promise<Finding[]> {
  if (!repository) return [];
  const files = new TaskFiles(repository, skip);
  const findings: Finding[] = [];
  for (const use of documents.flatMap((document) => [...usesIn(document, repository)])) {
    const { statement, command, names, runner: { noun } } = use;
    for (const name of names.filter((name) => /^[a-z][\w:-]*$/i.test(name) && !PLACEHOLDER.test(name))) {
      const lack = files.lacking(use, name);
      if (!lack || (use.mayBeProgram && !await files.hadScript(lack.file, name))) continue;
      const hint = didYouMean(name, lack.has);
      findings.push({
        file: statement.document.name,
        line: statement.line,
        kind: "missing-script",
        message: `${lack.file} has no ${noun} ${name}.`,
        remedy: `Name a ${noun} that exists, or delete the line.${hint}`,
        fix: hint === "" && command && names.length === 1 ? cutOfEntry(statement, command) : undefined,
      });
    }
  }
  return findings;
}

export const missingScripts: Check = {
  kinds: { "missing-script": { summary: "A script, task, target or recipe that nothing defines", isFalse: true } },
  find,
};
