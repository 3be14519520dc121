// The command behind a program that is not known to be a plain wrapper: `mise exec -- git push`, `anything rm -r x`.
import { textsOf, type Word } from "./analysis.ts";
import { wordSet } from "../text.ts";

/** Their arguments are text, names or their own subcommands, or a command that runs on another machine. */
const RUNS_NOTHING_HERE = wordSet(
  "echo printf grep egrep fgrep rg ag ack man info tldr help apropos whatis which whereis type command hash test [ " +
    "cat head tail less more wc cut sort uniq diff tr sed awk jq yq ls tree stat file du cd mkdir touch cp mv ln rm " +
    "tee tar zip chmod chown say logger notify-send pgrep pkill ps history alias complete curl wget find fd fdfind " +
    "xargs parallel git gh glab hg svn jj brew apt apt-get dnf yum apk pacman pip make just trimwrit claude ssh " +
    "docker docker-compose podman kubectl oc adb vagrant aws gsutil gcloud az mc rclone terraform",
);

/** Those that start a command which a gate may mind, wherever they stand. */
const COMMAND = /^(?:(?:git|gh|curl|wget|find|rimraf|dd|shred|wipefs|mkfs\S*) |rm -|(?:ba|z|da)?sh -\w*c |sed -i)/;
/** These are also common names of subcommands, so they count only where a command is due. */
const DUE_COMMAND = /^(?:rm|mv|cp|tee|truncate|rsync|scp|ssh|xargs|sudo|env|(?:ba|z|da)?sh|pwsh) /;

/** Where the command starts among the arguments of a known launcher, which may run any program. */
function launched(program: string, texts: string[]): number {
  if (program === "rtk") {
    const at = texts.findIndex((text) => !text.startsWith("-"));
    return /^(?:proxy|err|test|summary)$/.test(texts[at] ?? "") ? at + 1 : at;
  }
  if (texts[0] !== "exec" && texts[0] !== "x") return -1;
  if (program === "mise") return texts.includes("--") ? texts.indexOf("--") + 1 : -1;
  return program === "direnv" ? 2 : program === "asdf" ? 1 : -1;
}

/** The words of the command that the program probably runs, or one word that is a text for a shell. Null for none. */
export function commandBehind<W extends Word>(program: string, args: readonly W[]): W[] | W | null {
  if (RUNS_NOTHING_HERE.has(program)) return null;
  const texts = textsOf(args);
  const start = launched(program, texts);
  if (start >= 0 && start < args.length) return args.slice(start);
  for (const [at, text] of texts.entries()) {
    const before = texts[at - 1] ?? "";
    if (/\s/.test(text)) {
      const isShellText = /^(?:-c|--command|--run|exec)$/.test(before);
      if (isShellText && (COMMAND.test(text) || DUE_COMMAND.test(text) || text.startsWith("cd "))) return args[at]!;
    } else if (at + 1 < texts.length) {
      const opening = `${text.replace(/^\/(?:[\w.-]+\/)*bin\//, "")} ${texts[at + 1]} `;
      if (COMMAND.test(opening) || /^(?:--|exec|run)$/.test(before) && DUE_COMMAND.test(opening)) return args.slice(at);
    }
  }
  return null;
}
