// Programs that speak HTTP. They count only with a payload, so downloads pass.
import type { ShellCommand, Word } from "../../core/base/shell/analysis.ts";
import { type Options, readOptions, valued } from "../../core/base/shell/options.ts";

/** Data that leaves. Each of `to` is a URL or `[user@]host[:...]`, and none at all means that it cannot be told. */
export interface Sending {
  to: Word[];
  /** What may take it elsewhere than `to` says, such as a proxy. */
  detour?: string;
}

const CURL_DATA = "-d -F -T --data --data-ascii --data-binary --data-raw --data-urlencode --json --form " +
  "--form-string --upload-file";
const CURL_DETOURS = "-x -K --proxy --preproxy --proxy1.0 --socks4 --socks4a --socks5 --socks5-hostname --resolve " +
  "--connect-to --config";
const CURL_OTHERS = "-A -b -c -C -D -e -E -H -m -o -P -Q -r -t -u -U -w -X -y -Y -z --url --url-query --request " +
  "--header --user --user-agent --cookie --cookie-jar --output --output-dir --dump-header --referer --write-out " +
  "--max-time --connect-timeout --retry --retry-delay --retry-max-time --max-redirs --max-filesize --limit-rate " +
  "--cacert --capath --cert --cert-type --key --key-type --pass --noproxy --proxy-user --proxy-header --range " +
  "--oauth2-bearer --aws-sigv4 --unix-socket --abstract-unix-socket --interface --netrc-file --stderr --trace " +
  "--trace-ascii --proto --tls-max --ciphers --variable --mail-from --mail-rcpt";
const WGET_DATA = "--post-data --post-file --body-data --body-file";
const WGET_OTHERS = "-O -o -a -P -U -t -T -w -e -i --execute --method --header --output-document --output-file " +
  "--user --password --http-user --http-password --user-agent --timeout --tries --directory-prefix --load-cookies " +
  "--save-cookies --ca-certificate --referer --input-file";

function detourOf({ env }: ShellCommand, { options }: Options, flags: string): string | undefined {
  return options.find(({ name, value }) => flags.split(" ").includes(name) && value?.text !== "")?.name ??
    [...env].find(([name, { text }]) => /^(?:https?|all|ftp)_proxy$/i.test(name) && text !== "")?.[0];
}

function isFed({ stdin }: ShellCommand, method?: Word): boolean {
  return stdin !== null && /^(?:post|put|patch)$/i.test(method?.text ?? "");
}

export function curl(command: ShellCommand): Sending | null {
  const spec = valued(`${CURL_DATA} ${CURL_DETOURS} ${CURL_OTHERS}`, { flags: ["--head", "--netrc"] });
  const read = readOptions(command.args, spec);
  const readsFile = read.values("-H", "--header", "--url-query").some(({ text }) => /^\w*@/.test(text));
  // `-G` makes a query of literal data, which is no more than a URL holds.
  const isQuery = read.has("-G", "--get") && !read.has("-T", "--upload-file") &&
    read.values(...CURL_DATA.split(" ")).every(({ text, known }) => known && !/^[^=]*@/.test(text));
  if ((isQuery || !read.has(...CURL_DATA.split(" "))) && !readsFile && !isFed(command, read.value("-X", "--request"))) {
    return null;
  }
  if (read.has("--unix-socket", "--abstract-unix-socket")) return null;
  return { to: [...read.operands, ...read.values("--url")], detour: detourOf(command, read, CURL_DETOURS) };
}

export function wget(command: ShellCommand): Sending | null {
  const read = readOptions(command.args, valued(`${WGET_DATA} ${WGET_OTHERS}`));
  if (!read.has(...WGET_DATA.split(" ")) && !isFed(command, read.value("--method"))) return null;
  const proxy = read.values("-e", "--execute").find(({ text }) => /(?:https?|ftp)_?proxy/i.test(text));
  return { to: read.operands, detour: proxy ? "-e" : detourOf(command, read, "-i --input-file") };
}

/** HTTPie and xh, where `name=value`, `name:=json` and `name@file` are data, and `name==value` is a query. */
export function httpie(command: ShellCommand): Sending | null {
  const spec = valued("-a -A -o -p --auth --auth-type --output --print --session --proxy --raw --timeout --verify");
  const read = readOptions(command.args, spec);
  const [url, ...items] = read.operands.slice(/^[A-Z]+$/.test(read.operands[0]?.text ?? "") ? 1 : 0);
  const hasData = items.some(({ text }) => /^[^:=@]*(?::=|=(?!=)|@)/.test(text)) || read.has("--raw");
  if (!url || read.has("--offline") || !(hasData || command.stdin)) return null;
  const to = /^:(?!:)/.test(url.text) ? { ...url, text: `localhost${url.text}` } : url;
  return { to: [to], detour: detourOf(command, read, "--proxy") };
}
