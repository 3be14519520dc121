import type { Word } from "./analysis.ts";
import { wordSet } from "../text.ts";

/** What else the reader must know of a program's options. Names have their dashes, and spaces between them. */
interface OptionSpec {
  /** Options whose value is optional, and so attached: `-i.bak`, `--in-place=.bak`. */
  attached?: string;
  /** Long options with no value. They are listed only so that their abbreviations are recognised. */
  flags?: string;
  /** Options end at the first operand, as for a program that runs another or has subcommands. */
  stopAtOperand?: boolean;
}

interface Option<W extends Word = Word> {
  /** With its dashes, out of its cluster, and in full if it abbreviates exactly one listed option. */
  name: string;
  value: W | null;
}

export interface Options<W extends Word = Word> {
  /** In the order given. */
  options: Option<W>[];
  /** The other words, those after `--` included. */
  operands: W[];
  /** How many operands come before `--`, or null when there is no `--`. */
  separator: number | null;
  has(...names: string[]): boolean;
  /** The last value given under any of these names. */
  value(...names: string[]): W | undefined;
  values(...names: string[]): W[];
}

export const RSYNC_VALUED = "-e -f --rsh --exclude --include --filter --exclude-from";

export const CURL_DATA =
  "-d -F --data --data-ascii --data-binary --data-raw --data-urlencode --json --form --form-string";
export const CURL_DETOURS: string =
  "-x -K --proxy --preproxy --proxy1.0 --socks4 --socks4a --socks5 --socks5-hostname " +
  "--resolve --connect-to --config";
const CURL_OTHERS = "-A -b -c -C -D -e -E -H -m -o -P -Q -r -t -T -u -U -w -X -y -Y -z --url --url-query --request " +
  "--header --user --user-agent --cookie --cookie-jar --output --output-dir --dump-header --referer --write-out " +
  "--max-time --connect-timeout --retry --retry-delay --retry-max-time --max-redirs --max-filesize --limit-rate " +
  "--cacert --capath --cert --cert-type --key --key-type --pass --noproxy --proxy-user --proxy-header --range " +
  "--oauth2-bearer --aws-sigv4 --unix-socket --abstract-unix-socket --interface --netrc-file --stderr --trace " +
  "--trace-ascii --proto --tls-max --ciphers --variable --mail-from --mail-rcpt --upload-file";
const WGET_VALUED =
  "-O -o -a -P -U -t -T -w -e -i --post-data --post-file --body-data --body-file --execute --method " +
  "--header --output-document --output-file --append-output --user --password --http-user --http-password " +
  "--user-agent --timeout --tries --directory-prefix --load-cookies --save-cookies --ca-certificate --referer " +
  "--input-file";

export function readCurl<W extends Word>(args: readonly W[]): Options<W> {
  return readOptions(args, `${CURL_DATA} ${CURL_DETOURS} ${CURL_OTHERS}`, { flags: "--head --netrc" });
}

export function readWget<W extends Word>(args: readonly W[]): Options<W> {
  return readOptions(args, WGET_VALUED);
}

function inFull(name: string, listed: readonly string[]): string {
  const [only, ...others] = new Set(listed.filter((one) => one.startsWith(name)));
  return only !== undefined && others.length === 0 && name !== "--" ? only : name;
}

/**
 * Reads a program's arguments as `getopt_long` does. `withValue` names the options that take one, as in `-m --message`.
 * A word that does not visibly start with `-` is an operand.
 */
export function readOptions<W extends Word>(args: readonly W[], withValue = "", spec: OptionSpec = {}): Options<W> {
  const [valued, attached] = [wordSet(withValue), wordSet(spec.attached ?? "")];
  const listed = [...valued, ...attached, ...wordSet(spec.flags ?? "")];
  const options: Option<W>[] = [];
  let operands: W[] = [];
  let separator: number | null = null;
  let at = 0;
  while (at < args.length && separator === null) {
    const word = args[at]!;
    const { text } = word;
    const isOperand = !text.startsWith("-") || text === "-";
    if (isOperand && spec.stopAtOperand) break;
    at++;
    if (isOperand) operands.push(word);
    else if (text === "--") separator = operands.length;
    else if (text.startsWith("--")) {
      const equals = text.indexOf("=");
      const name = inFull(equals < 0 ? text : text.slice(0, equals), listed);
      if (equals >= 0) options.push({ name, value: { ...word, text: text.slice(equals + 1) } });
      else options.push({ name, value: valued.has(name) ? args[at++] ?? null : null });
    } else {
      // The letters of an expansion, as in `-$FLAGS`, are no options.
      for (let letter = 1; letter < text.length && (word.known || !"$`".includes(text[letter]!)); letter++) {
        const name = `-${text[letter]}`;
        if (letter + 1 < text.length && (valued.has(name) || attached.has(name))) {
          options.push({ name, value: { ...word, text: text.slice(letter + 1) } });
          break;
        }
        options.push({ name, value: valued.has(name) ? args[at++] ?? null : null });
      }
    }
  }
  operands = operands.concat(args.slice(at));
  const values = (...names: string[]): W[] =>
    options.flatMap(({ name, value }) => value && names.includes(name) ? [value] : []);
  return {
    options,
    operands,
    separator,
    has: (...names) => options.some(({ name }) => names.includes(name)),
    value: (...names) => values(...names).at(-1),
    values,
  };
}
