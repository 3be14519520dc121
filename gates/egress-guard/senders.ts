import { knownWord, type ShellCommand, type Word } from "../../core/base/shell/analysis.ts";
import {
  CURL_DATA,
  CURL_DETOURS,
  type Options,
  readCurl,
  readOptions,
  readWget,
} from "../../core/base/shell/options.ts";
import { readCode } from "../../core/base/shell/code.ts";
import { wordSet } from "../../core/base/text.ts";

/** Data that leaves. Each of `to` is a URL or `[user@]host[:...]`, and none at all means that it cannot be told. */
interface Sending {
  to: Word[];
  /** What may take it elsewhere than `to` says, such as a proxy. */
  detour?: string;
}

// Programs that speak HTTP. They count only with a payload, so downloads pass.

function detourOf({ env }: ShellCommand, { options }: Options, flags: string): string | undefined {
  return options.find(({ name, value }) => flags.split(" ").includes(name) && value?.text !== "")?.name ??
    [...env].find(([name, { text }]) => /^(?:https?|all|ftp)_proxy$/i.test(name) && text !== "")?.[0];
}

function postsInput({ stdin }: ShellCommand, method?: Word): boolean {
  return stdin !== null && /^(?:post|put|patch)$/i.test(method?.text ?? "");
}

function curl(command: ShellCommand): Sending | null {
  const read = readCurl(command.args);
  const data = CURL_DATA.split(" ");
  const readsFile = read.values("-H", "--header", "--url-query").some(({ text }) => /^\w*@/.test(text));
  // `-G` makes a query of literal data, which is no more than a URL holds.
  const isQuery = read.has("-G", "--get") &&
    read.values(...data).every(({ text, known }) => known && !/^[^=]*@/.test(text));
  const sends = read.has(...data) && !isQuery || read.has("-T", "--upload-file") || readsFile ||
    postsInput(command, read.value("-X", "--request"));
  if (!sends || read.has("--unix-socket", "--abstract-unix-socket")) return null;
  return { to: [...read.operands, ...read.values("--url")], detour: detourOf(command, read, CURL_DETOURS) };
}

function wget(command: ShellCommand): Sending | null {
  const read = readWget(command.args);
  const hasData = read.has("--post-data", "--post-file", "--body-data", "--body-file");
  if (!hasData && !postsInput(command, read.value("--method"))) return null;
  const proxy = read.values("-e", "--execute").find(({ text }) => /(?:https?|ftp)_?proxy/i.test(text));
  return { to: read.operands, detour: proxy ? "-e" : detourOf(command, read, "-i --input-file") };
}

/** HTTPie and xh, where `name=value`, `name:=json` and `name@file` are data, and `name==value` is a query. */
function httpie(command: ShellCommand): Sending | null {
  const withValue = "-a -A -o -p --auth --auth-type --output --print --session --proxy --raw --timeout --verify";
  const read = readOptions(command.args, withValue);
  const [url, ...items] = read.operands.slice(/^[A-Z]+$/.test(read.operands[0]?.text ?? "") ? 1 : 0);
  const hasData = items.some(({ text }) => /^[^:=@]*(?::=|=(?!=)|@)/.test(text)) || read.has("--raw");
  if (!url || read.has("--offline") || !(hasData || command.stdin)) return null;
  const to = /^:(?!:)/.test(url.text) ? { ...url, text: `localhost${url.text}` } : url;
  return { to: [to], detour: detourOf(command, read, "--proxy") };
}

// Clients of object stores. They count only when the destination is the store, so downloads pass.

const COPIES = wordSet("cp mv sync rsync copy copyto move moveto rcat");
const VALUED = "--endpoint-url --profile --region --project --config --exclude --include --filter --acl " +
  "--content-type --cache-control --storage-class --transfers --bwlimit";
const HOSTS = new Map([["s3", "s3.amazonaws.com"], ["gs", "storage.googleapis.com"]]);

/** `aws s3`, `gsutil`, `gcloud storage` and `rclone`, where the name of a remote stands for its host. */
function storage({ program, args }: ShellCommand): Sending | null {
  const { has, value, operands } = readOptions(args, VALUED);
  const verb = operands.findIndex(({ text }) => COPIES.has(text));
  if (verb === -1 || has("--dryrun", "--dry-run", "--help") || (program === "rclone" && has("-n"))) return null;
  // The first operand is the source, unless the data is the input.
  const targets = operands.slice(verb + (operands[verb]!.text === "rcat" ? 1 : 2));
  for (const { text, known } of targets) {
    const store = /^([\w .-]+):/.exec(text)?.[1];
    const host = program === "rclone" ? store : HOSTS.get(store ?? "");
    if (host) return { to: [value("--endpoint-url") ?? { text: host, known: known || program !== "rclone" }] };
  }
  return null;
}

// The usual calls by which code on an interpreter's command line or input sends a body.

/** The group is the address, when that is a string. */
const ALWAYS = /\b(?:requests|httpx|axios|HTTP)\.(?:post|put|patch)\w{0,5}\((?:f?"(\d+)")?/g;
const WITH_BODY = /\b(?:fetch|urlopen|Request)\((?:f?"(\d+)")?/g;

function inlineCode({ code }: ShellCommand): Sending | null {
  const { outline, strings } = readCode(code?.text ?? "");
  const hasBody = /\bbody[:,}]|,data=/.test(outline);
  const calls = [...outline.matchAll(ALWAYS), ...hasBody ? outline.matchAll(WITH_BODY) : []];
  if (calls.length === 0) return null;
  // An address that is not in the call is most likely in a variable nearby.
  const addresses = calls.every(([, string]) => string)
    ? calls.map(([, string]) => strings[Number(string)]!)
    : strings.filter((text) => /^https?:\/\//i.test(text));
  return { to: addresses.map((text) => ({ text, known: !/[${]/.test(text) })) };
}

// Programs that copy files or open a connection.

const RSYNC = "-e -f -B -T --rsh --exclude --include --filter --exclude-from --include-from --files-from --chown " +
  "--chmod --port --rsync-path --bwlimit --timeout --log-file --link-dest --out-format";

function isFed({ stdin, source }: ShellCommand): boolean {
  return stdin !== null && !(stdin.known && stdin.text.trim() === "") && !source.includes("< /dev/null");
}

function sshDetour({ has, values }: Options): string | undefined {
  if (has("-J")) return "-J";
  return values("-o", "-e", "--rsh").some(({ text }) => /proxy(?:jump|command)|hostname|\s-J/i.test(text))
    ? "an ssh option"
    : undefined;
}

function copy({ program, args }: ShellCommand): Sending | null {
  const read = readOptions(args, program === "scp" ? "-c -D -F -i -J -l -o -P -S -X" : RSYNC);
  const to = read.operands.length > 1 ? read.operands.at(-1)! : null;
  if (!to || (program === "rsync" && read.has("-n", "--dry-run", "--list-only"))) return null;
  // A destination that is all one variable may be a remote, which for scp it nearly always is.
  const mayBeRemote = program === "scp" && !to.known && /^\$[^/]*$/.test(to.text);
  const isRemote = /^[^/]*:/.test(to.text.replace(/\$\{\w+:[^{}]*\}/g, "_"));
  return isRemote || mayBeRemote ? { to: [to], detour: sshDetour(read) } : null;
}

function ssh(command: ShellCommand): Sending | null {
  const withValue = command.program === "ssh"
    ? "-b -B -c -D -e -E -F -i -I -J -l -L -m -o -O -p -R -S -w -W"
    : "-b -B -c -D -F -i -J -l -o -P -R -s -S -X";
  const read = readOptions(command.args, withValue, { stopAtOperand: true });
  const sends = command.program === "sftp" || (isFed(command) && !read.has("-n"));
  return sends && read.operands[0] ? { to: [read.operands[0]], detour: sshDetour(read) } : null;
}

function ftp(command: ShellCommand): Sending | null {
  const [to] = readOptions(command.args, "-P -o").operands;
  const uploads = !command.stdin?.known || /^[ \t]*(?:m?put|send|append)\b/m.test(command.stdin.text);
  return to && isFed(command) && uploads ? { to: [to] } : null;
}

function socket(command: ShellCommand): Sending | null {
  const withValue = "-e -i -I -O -p -P -q -s -T -w -W -x -X --exec --sh-exec --wait --proxy --proxy-type --source";
  const { has, operands } = readOptions(command.args, withValue);
  if (has("-z", "-U", "--unixsock", "-l", "--listen") || !operands[0]) return null;
  if (!isFed(command) && !has("-e", "--exec", "--sh-exec")) return null;
  return { to: [operands[0]], detour: has("-x", "--proxy") ? "a proxy" : undefined };
}

function socat(command: ShellCommand): Sending | null {
  const remote = /^(?:tcp|udp|ssl|openssl)[46]?(?:-connect|-sendto)?:/i;
  const to = command.args.filter(({ text }) => remote.test(text))
    .map((word) => ({ ...word, text: word.text.replace(remote, "") }));
  const hasSource = command.args.some(({ text }) => /^(?:file|g?open|exec|system):/i.test(text));
  return to.length > 0 && (hasSource || isFed(command)) ? { to } : null;
}

function gh({ args }: ShellCommand): Sending | null {
  const { has, operands: [group, verb] } = readOptions(args);
  const sends = group?.text === "gist" && ["create", "new", "edit"].includes(verb?.text ?? "") && !has("-h", "--help");
  return sends ? { to: [knownWord("gist.github.com")] } : null;
}

const READERS: [programs: string, read: (command: ShellCommand) => Sending | null][] = [
  ["curl", curl],
  ["wget", wget],
  ["http https xh", httpie],
  ["scp rsync", copy],
  ["ssh sftp", ssh],
  ["nc ncat netcat telnet", socket],
  ["socat", socat],
  ["gh", gh],
  ["ftp", ftp],
  ["aws gsutil gcloud rclone", storage],
  ["python node bun deno ruby", inlineCode],
];

/** Bash's own sockets. The analysis lists no write for them, so they are read from the command's redirects. */
function redirected({ source, args, program }: ShellCommand): Sending | null {
  const to = /(?:>&? ?|>\| )["']?\/dev\/(?:tcp|udp)\/([^/\s]+)/.exec(source)?.[1];
  if (!to || args.some(({ text }) => text.includes(`/${to}/`))) return null;
  // With nothing to say, it only tests whether the port is open.
  if (["echo", ":", "true"].includes(program) && args.length === 0) return null;
  return { to: [{ text: to, known: !to.includes("$") }] };
}

/** What the command sends over the network, or null. */
export function sendingOf(command: ShellCommand): Sending | null {
  const program = command.program.replace(/^python[\d.]+$/, "python");
  const [, read] = READERS.find(([programs]) => wordSet(programs).has(program)) ?? [];
  return read?.(command) ?? redirected(command);
}
