// The programs that write or delete the files named in their arguments.
import { isAbsolute } from "@std/path";
import { type Change, deleted, written } from "./changes.ts";
import { splitGit } from "./directories.ts";
import { pathsOf } from "./disk.ts";
import { readEditor } from "./editors.ts";
import { splitFind } from "./find.ts";
import { readInline } from "./inline.ts";
import { readCurl, readOptions, readWget, RSYNC_VALUED } from "./options.ts";
import type { Call } from "./reading.ts";
import { assignmentIn, joined, literal, unknown, type Value, withText } from "./value.ts";

const COPY = "-t --target-directory -S --suffix -m --mode -o --owner -g --group";
const REMOTE_COPIERS = new Map([["rsync", RSYNC_VALUED], ["scp", "-i -P -o -F -J -l -c"]]);

function inside(folder: Value, file: Value): Value {
  const name = file.text.split("/").findLast(Boolean) ?? "";
  const isPlain = /^[\w.-]+$/.test(name) && file.text.includes("/");
  const base = isPlain ? literal(name) : withText(file, name);
  return joined([folder, base], folder.text.endsWith("/") ? "" : "/");
}

function isRemote({ text }: Value): boolean {
  return /^[^/]*:/.test(text);
}

function copies({ program, args, scope: { dirs }, frame: { reading, stdin } }: Call): Change[] {
  const { disk } = reading;
  const { has, value, operands } = readOptions(args, REMOTE_COPIERS.get(program) ?? COPY);
  if (program === "install" && has("-d", "--directory") || program === "rsync" && has("-n", "--dry-run")) return [];
  const folder = value("-t", "--target-directory");
  const to = folder ?? (program === "ln" && operands.length === 1 ? literal(".") : operands.pop());
  if (!to || REMOTE_COPIERS.has(program) && isRemote(to)) return [];
  reading.spend(operands.length * to.text.length);
  const isFolder = folder || operands.length > 1 || to.text.endsWith("/") ||
    !has("-T", "--no-target-directory") && pathsOf(to, dirs).some((path) => path && disk.isDir(path));
  return operands.flatMap((from) => {
    const content = from.text === "/dev/stdin" ? stdin ?? undefined : disk.readNamed(from, dirs);
    const write = written(isFolder ? inside(to, from) : to, content);
    return program === "mv" ? [write, deleted(from)] : [write];
  });
}

function download({ program, args }: Call): Change[] {
  const curl = program === "curl";
  const files = curl
    ? "-o --output -D --dump-header -c --cookie-jar"
    : "-O --output-document -o --output-file -a --append-output";
  const { has, value, values, operands } = curl ? readCurl(args) : readWget(args);
  const named = values(...files.split(" ")).filter(({ text }) => text !== "-");
  const folder = value("--output-dir", "-P", "--directory-prefix") ?? literal(".");
  const byUrl = curl ? has("-O", "--remote-name", "--remote-name-all") : !has("-O", "--output-document", "--spider");
  const urls = byUrl ? operands.filter(({ text, known }) => !known || text.includes("/")) : [];
  return [
    ...named.map((file) => has("--output-dir") ? joined([folder, file], "/") : file),
    ...urls.map((url) => inside(folder, withText(url, url.text.split(/[?#]/)[0]!))),
  ].map((target) => written(target));
}

function byGit(call: Call): Change[] {
  const { folders, verb, args } = splitGit(call.args);
  if (verb !== "rm" && verb !== "mv") return [];
  const { has, operands } = readOptions(args, "--pathspec-from-file", { flags: "--cached --dry-run" });
  if (has("-n", "--dry-run", "--cached", "-h", "--help")) return [];
  // Git expands a quoted glob itself.
  const named = operands.map((word) => /[*?]/.test(word.text) ? unknown(word.text) : word);
  const files = (has("--pathspec-from-file") ? [unknown("{}")] : named).map((word) =>
    folders.reduceRight((path, dir) => isAbsolute(path.text) ? path : joined([dir, path], "/"), word)
  );
  const changes = verb === "rm"
    ? files.map((file) => deleted(file))
    : copies({ ...call, program: "mv", args: [literal("--"), ...files] });
  return changes.map((change) => ({ ...change, recursive: change.kind === "delete", byGit: true }));
}

function find(all: Value[]): Change[] {
  const args = splitFind(all).own;
  const end = args.findIndex(({ text }) => /^(?:-\w\w|[(!])/.test(text));
  const starts = args.slice(0, end).filter(({ text }) => !text.startsWith("-"));
  const changes = args.filter((_, at) => /^-f(?:print[0f]?|ls)$/.test(args[at - 1]?.text ?? ""))
    .map((file) => written(file));
  if (!args.some(({ text }) => text === "-delete")) return changes;
  const roots = starts.length > 0 ? starts : [literal(".")];
  // With no test, all of the tree goes.
  const whole = end === all.length - 1;
  return changes.concat(roots.map((root) => whole ? deleted(root, true) : deleted(inside(root, unknown("**")))));
}

export function changesOf(call: Call): Change[] {
  const { program, args, frame } = call;
  const stdin = frame.stdin ?? undefined;
  if (args.length === 1 && ["--help", "--version"].includes(args[0]!.text)) return [];
  switch (program) {
    case "tee":
    case "sponge": {
      const { has, operands } = readOptions(args);
      return operands.map((file) => written(file, stdin, has("-a", "--append")));
    }
    case "dd": {
      const operands = new Map(args.map(assignmentIn).filter((pair) => pair !== null));
      const target = operands.get("of");
      const home = target?.text.startsWith("~/") && Deno.env.get("HOME");
      const content = (operands.get("if")?.text ?? "/dev/stdin") === "/dev/stdin" ? stdin : undefined;
      return target ? [written(home ? withText(target, home + target.text.slice(1)) : target, content)] : [];
    }
    case "cp":
    case "mv":
    case "ln":
    case "install":
    case "rsync":
    case "scp":
      return copies(call);
    case "rm":
    case "rmdir":
    case "unlink": {
      const { has, operands } = readOptions(args, "", { flags: "--recursive" });
      return operands.map((file) => deleted(file, has("-r", "-R", "--recursive")));
    }
    case "rimraf":
      return readOptions(args).operands.map((file) => deleted(file, true));
    case "shred": {
      const { has, operands } = readOptions(args, "-n --iterations -s --size");
      return operands.map((file) => has("-u", "--remove") ? deleted(file) : written(file));
    }
    case "touch":
    case "truncate":
      return readOptions(args, "-s --size -r --reference -d --date -t").operands
        .map((file) => written(file, undefined, program === "touch"));
    case "sort":
    case "iconv":
      return readOptions(args, "-o --output -k -t").values("-o", "--output")
        .map((file) => written(file, unknown("", stdin?.seen)));
    case "openssl":
      return args.filter(({ text }, at) => text !== "-" && /^-(?:key)?out$/.test(args[at - 1]?.text ?? ""))
        .map((file) => written(file));
    case "ssh-keygen": {
      const { has, values } = readOptions(args, "-f -t -b -C -N -P -F -E -m -Y -n");
      return has("-l", "-y", "-e", "-i", "-B", "-F", "-L", "-Y") ? [] : values("-f").map((file) => written(file));
    }
    case "curl":
    case "wget":
      return download(call);
    case "git":
      return byGit(call);
    case "find":
      return find(args);
    default: {
      const editor = readEditor(call);
      const edits = editor?.targets.map((file) => written(file, unknown("", editor.added))) ?? [];
      return edits.concat(readInline(call)?.changes() ?? []);
    }
  }
}
