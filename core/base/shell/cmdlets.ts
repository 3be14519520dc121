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

interface Cmdlet {
  /** Its name and aliases. */
  names: string;
  /** The parameters that may be given by position, in their order. */
  positions: string;
  words(bound: Bound): string[];
}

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
  {
    names: "remove-item ri rm rmdir rd del erase",
    positions: "path",
    words: (bound) =>
      bound.filter ? [...find(bound), "-delete"] : onItems(bound.recurse ? ["rm", "-r"] : ["rm"], bound),
  },
  { names: "set-content sc out-file tee-object tee export-csv export-clixml", positions: "path value", words: tee },
  { names: "add-content ac", positions: "path value", words: (bound) => tee({ ...bound, append: [] }) },
  { names: "clear-content clc", positions: "path", words: (bound) => onItems(["truncate", "-s0"], bound) },
  { names: "new-item ni", positions: "path", words: newItem },
  { names: "mkdir md", positions: "path", words: ({ path }) => ["mkdir", "-p", ...paths(path)] },
  { names: "copy-item copy cpi cp", positions: "path destination", words: transfer("cp") },
  { names: "move-item move mi mv", positions: "path destination", words: transfer("mv") },
  {
    names: "rename-item ren rni",
    positions: "path newname",
    words: (bound) =>
      onItems(["mv"], bound, `"$(dirname ${paths(bound.path)[0] ?? "."})"/${paths(bound.newname)[0] ?? ""}`),
  },
  { names: "invoke-webrequest iwr invoke-restmethod irm", positions: "uri", words: request },
  { names: "set-location sl cd chdir", positions: "path", words: ({ path }) => ["cd", ...paths(path)] },
  { names: "push-location pushd", positions: "path", words: ({ path }) => ["pushd", ...paths(path)] },
  { names: "pop-location", positions: "", words: () => ["popd"] },
  { names: "get-location gl", positions: "", words: () => ["pwd"] },
  { names: "get-childitem gci dir ls", positions: "path filter", words: find },
  { names: "get-content gc type cat", positions: "path", words: ({ path }) => ["cat", ...paths(path)] },
  { names: "write-output write echo write-host", positions: "value", words: ({ value }) => ["echo", ...words(value)] },
  { names: "resolve-path get-item gi", positions: "path", words: ({ path }) => ["echo", ...paths(path)] },
  { names: "join-path", positions: "path", words: ({ path }) => ["echo", paths(path).join("/")] },
  {
    names: "where-object where ? select-object select select-string sls",
    positions: "value",
    words: ({ value }) => ["grep", ...words(value)],
  },
  { names: "invoke-expression iex", positions: "value", words: ({ value }) => ["pwsh", "-c", ...words(value)] },
  {
    names: "start-process saps start",
    positions: "path argumentlist",
    words: ({ path, argumentlist }) => ["pwsh", "-c", "'&'", ...paths(path), ...words(argumentlist)],
  },
  // `$_` is known as `$item`.
  { names: "foreach-object %", positions: "", words: () => ["read", "item"] },
  // What follows these is an expression or a block.
  {
    names: "if elseif else foreach for while do until switch try catch finally function param trap",
    positions: "value",
    words: ({ value }) => ["test", ...words(value)],
  },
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
  const cmdlet = CMDLETS.find(({ names }) => names.split(" ").includes(isRequest ? "iwr" : lower));
  if (cmdlet) {
    const bound = bind(args, cmdlet.positions.split(" "));
    return bound.whatif ? [":"] : cmdlet.words(bound);
  }
  const isPath = ({ text, quoted }: Argument): boolean =>
    !quoted || /^(?:\w:|\.{1,2}|\$\{\w+\})\\|^[\w.\\-]+$/.test(text);
  const program = /^[\w.-]+$/.test(lower) ? `'${lower}'` : name.path;
  return [program, ...args.filter(({ text }) => text !== "--%").map((arg) => isPath(arg) ? arg.path : arg.word)];
}
