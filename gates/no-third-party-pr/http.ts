import type { ShellCommand, Word } from "../../core/base/shell/analysis.ts";
import { CURL_DATA, readCurl, readOptions, readWget } from "../../core/base/shell/options.ts";
import { type CommandContext, postTargets } from "./gh.ts";
import { GITHUB, type Target } from "./target.ts";

interface Request {
  /** As given. Without one, a body implies POST. */
  method: Word | undefined;
  urls: Word[];
  /** Its parts, of which `@name` stands for a file. */
  body: Word[];
}

const asFile = (word: Word): Word => ({ ...word, text: `@${word.text}` });

function curl({ args }: ShellCommand): Request {
  const read = readCurl(args);
  const body = read.has("-G", "--get") ? [] : read.values(...CURL_DATA.split(" "));
  return { method: read.value("-X", "--request"), urls: [...read.operands, ...read.values("--url")], body };
}

function wget({ args }: ShellCommand): Request {
  const read = readWget(args);
  const body = [...read.values("--post-data", "--body-data"), ...read.values("--post-file", "--body-file").map(asFile)];
  return { method: read.value("--method"), urls: read.operands, body };
}

/** `http [METHOD] URL [ITEM...]`, where `a=b` and `a:=1` are data, and `a==b` and `A:b` are not. */
function httpie({ args, stdin }: ShellCommand): Request {
  const read = readOptions(args, "-a --auth -A --auth-type -o -p --raw --session");
  const method = /^[a-z]+$/i.test(read.operands[0]?.text ?? "") ? read.operands[0] : undefined;
  const [url, ...items] = read.operands.slice(method ? 1 : 0);
  const data = items.filter(({ text }) => /^[^:=@]*(?::=|=(?!=)|@)/.test(text));
  const body = [...data, ...read.values("--raw"), ...stdin ? [stdin] : []];
  return { method, urls: url && !read.has("--offline") ? [url] : [], body };
}

const CLIENTS = new Map(
  Object.entries({ curl, curlie: curl, wget, http: httpie, https: httpie, xh: httpie, xhs: httpie }),
);

/** Where an HTTP client would open a pull request. None for any other program. */
export function httpTargets(command: ShellCommand, context: CommandContext): Target[] {
  const request = CLIENTS.get(command.program)?.(command);
  if (request === undefined) return [];
  const { method, urls, body } = request;
  if (method ? method.known && method.text.toUpperCase() !== "POST" : body.length === 0) return [];
  const text = (): string =>
    body.map((part) => part.text.startsWith("@") ? context.file({ ...part, text: part.text.slice(1) }) : part.text)
      .join("\n");
  return urls.flatMap((url) => postTargets(url, text, GITHUB));
}
