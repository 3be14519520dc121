// PowerShell's cmdlets that write, delete, move or upload, each as the POSIX program that does the same.
import { shellQuote } from "./quote.ts";

/** One argument of a PowerShell command. */
export interface Argument {
  /** Without its quotes. */
  text: string;
  quoted: boolean;
  /** As a word of Bash. */
  word: string;
  /** The same for a path: with forward slashes, and wildcards that expand. */
  path: string;
  /** Whether a comma joins it to the one before. */
  listed: boolean;
}

/** The arguments by parameter, in lower case and in full. A switch has none. */
type Bound = Record<string, Argument[] | undefined>;

/** Its name and aliases, the parameters that may be given by position, and the words of Bash that do the same. */
type Cmdlet = [names: string, positions: string, asBash: (bound: Bound) => string[]];

/** An abbreviation means the first that it fits, after those that the cmdlet takes by position. */
const SWITCHES = "recurse force append whatif confirm nonewline passthru file directory wait".split(" ");
const VALUED = ("path literalpath filepath pspath lp destination value inputobject itemtype type name newname target " +
  "filter include exclude depth encoding width delimiter uri method body form infile outfile headers contenttype " +
  "credential proxy timeoutsec useragent argumentlist workingdirectory erroraction ea errorvariable warningaction " +
  "outvariable variable foregroundcolor").split(" ");
const SAME: Record<string, string> = {
  literalpath: "path",
  filepath: "path",
  pspath: "path",
  lp: "path",
  inputobject: "value",
  target: "value",
  type: "itemtype",
  include: "filter",
  rf: "recurse",
  fr: "recurse",
};

const paths = (args: Argument[] = []): string[] => args.map(({ path }) => path);
const words = (args: Argument[] = []): string[] => args.map(({ word }) => word);
const option = (name: string, values: string[]): string[] => values.flatMap((value) => [name, value]);
const input = ({ value }: Bound): string[] => value ? ["<<<", words(value).join("$'\\n'")] : [];
const withPaths = (...program: string[]) => ({ path }: Bound): string[] => [...program, ...paths(path)];
const withValues = (...program: string[]) => ({ value }: Bound): string[] => [...program, ...words(value)];
const tee = (bound: Bound): string[] => ["tee", ...bound.append ? ["-a"] : [], ...paths(bound.path), ...input(bound)];

/** With no path, a cmdlet takes the items of the pipeline. */
function onItems(program: string[], { path }: Bound, ...after: string[]): string[] {
  return path ? [...program, ...paths(path), ...after] : ["xargs", "-I", "{}", ...program, "{}", ...after];
}

function find({ path, filter, recurse }: Bound): string[] {
  const depth = recurse ? [] : ["-maxdepth", "1"];
  return ["find", ...path ? paths(path) : ["."], ...depth, ...option("-name", words(filter))];
}

const transfer = (program: string) => (bound: Bound): string[] =>
  onItems([program], bound, paths(bound.destination)[0] ?? ".");

function remove(bound: Bound): string[] {
  return bound.filter ? [...find(bound), "-delete"] : onItems(bound.recurse ? ["rm", "-r"] : ["rm"], bound);
}

function rename(bound: Bound): string[] {
  return onItems(["mv"], bound, `"$(dirname ${paths(bound.path)[0] ?? "."})"/${paths(bound.newname)[0] ?? ""}`);
}

function newItem(bound: Bound): string[] {
  const path = [...paths(bound.path), ...paths(bound.name)].join("/");
  const type = bound.itemtype?.[0]?.text ?? "";
  if (/^d/i.test(type)) return ["mkdir", "-p", path];
  return /^[sjh]/i.test(type) ? ["ln", "-s", ...paths(bound.value), path] : ["tee", path, ...input(bound)];
}

function request({ uri, method, body, form, infile, outfile, proxy }: Bound): string[] {
  // A hash table leaves no word behind.
  const data = body ?? form;
  return [
    "curl",
    ...option("-X", method?.map(({ text }) => shellQuote(text.toUpperCase())) ?? []),
    ...data ? ["--data-raw", data[0]?.word ?? '"$body"'] : [],
    ...option("-T", paths(infile)),
    ...option("-o", paths(outfile)),
    ...option("-x", words(proxy)),
    ...words(uri),
  ];
}

const CMDLETS: Cmdlet[] = [
  ["remove-item ri rm rmdir rd del erase", "path", remove],
  ["set-content sc out-file tee-object tee export-csv export-clixml", "path value", tee],
  ["add-content ac", "path value", (bound) => tee({ ...bound, append: [] })],
  ["clear-content clc", "path", (bound) => onItems(["truncate", "-s0"], bound)],
  ["new-item ni", "path", newItem],
  ["mkdir md", "path", withPaths("mkdir", "-p")],
  ["copy-item copy cpi cp", "path destination", transfer("cp")],
  ["move-item move mi mv", "path destination", transfer("mv")],
  ["rename-item ren rni", "path newname", rename],
  ["invoke-webrequest iwr invoke-restmethod irm", "uri", request],
  ["set-location sl cd chdir", "path", withPaths("cd")],
  ["push-location pushd", "path", withPaths("pushd")],
  ["pop-location", "", () => ["popd"]],
  ["get-location gl", "", () => ["pwd"]],
  ["get-childitem gci dir ls", "path filter", find],
  ["get-content gc type cat", "path", withPaths("cat")],
  ["write-output write echo write-host", "value", withValues("echo")],
  ["resolve-path get-item gi", "path", withPaths("echo")],
  ["join-path", "path", ({ path }) => ["echo", paths(path).join("/")]],
  ["where-object where ? select-object select select-string sls", "value", withValues("grep")],
  ["invoke-expression iex", "value", withValues("pwsh", "-c")],
  [
    "start-process saps start",
    "path argumentlist",
    ({ path, argumentlist }) => ["pwsh", "-c", "'&'", ...paths(path), ...words(argumentlist)],
  ],
  // `$_` is known as `$item`.
  ["foreach-object %", "", () => ["read", "item"]],
  // What follows these is an expression or a block.
  [
    "if elseif else foreach for while do until switch try catch finally function param trap",
    "value",
    withValues("test"),
  ],
];

function bind(args: Argument[], positions: string[]): Bound {
  const bound: Bound = Object.create(null);
  const loose: Argument[][] = [];
  let taker: Argument[] | null = null;
  let last: Argument[] = [];
  for (const arg of args) {
    const [prefix, given] = !arg.quoted && /^-([a-z]+)(?::|$)/i.exec(arg.text) || [];
    if (prefix && given) {
      const short = given.toLowerCase();
      const known = [...positions, ...SWITCHES, ...VALUED];
      const name = known.includes(short) ? short : known.find((one) => one.startsWith(short)) ?? short;
      const [text = "", word = "", path = ""] = [arg.text, arg.word, arg.path].map((form) => form.replace(prefix, ""));
      last = text === "${false}" ? [] : bound[Object.hasOwn(SAME, name) ? SAME[name]! : name] ??= [];
      if (text) last.push({ ...arg, text, word, path });
      taker = !text && VALUED.includes(name) ? last : null;
      continue;
    }
    if (!arg.listed && !taker) loose.push(last = []);
    last.push(arg);
    taker = null;
  }
  const open = positions.filter((name) => !bound[name]);
  for (const [at, list] of loose.entries()) (bound[open[at] ?? open.at(-1) ?? ""] ??= []).push(...list);
  return bound;
}

/** The words of Bash that do what the command does. */
export function asProgram(name: Argument, args: Argument[]): string[] {
  const lower = name.text.toLowerCase();
  // In Windows PowerShell, `curl` and `wget` are aliases.
  const isRequest = /^(?:curl|wget)$/.test(lower) &&
    args.some(({ text }) => /^-(?:uri|method|body|\w+file)$/i.test(text));
  const cmdlet = CMDLETS.find(([names]) => names.split(" ").includes(isRequest ? "iwr" : lower));
  if (cmdlet) {
    const [, positions, asBash] = cmdlet;
    const bound = bind(args, positions.split(" "));
    return bound.whatif ? [":"] : asBash(bound);
  }
  const isPath = ({ text, quoted }: Argument): boolean =>
    !quoted || /^(?:\w:|\.{1,2}|\$\{\w+\})\\|^[\w.\\-]+$/.test(text);
  const program = /^[\w.-]+$/.test(lower) ? `'${lower}'` : name.path;
  return [program, ...args.filter(({ text }) => text !== "--%").map((arg) => isPath(arg) ? arg.path : arg.word)];
}
