/** The language of a command line. */
export type Dialect = "bash" | "powershell";

/** A word after expansion. */
export interface Word {
  /** Its value when it is known, and otherwise as much of it as is, with the rest as it was written. */
  text: string;
  /** False when it depends on something that only running would tell, such as an unset variable or `$(...)`. */
  known: boolean;
}

export function knownWord(text: string): Word {
  return { text, known: true };
}

export function textsOf(words: readonly Word[]): string[] {
  return words.map(({ text }) => text);
}

/** Looks up a variable of the environment. */
export type Env = (name: string) => string | undefined;

/** One program that would run. Wrappers such as `sudo` and `env` are taken off, and `sh -c` and the like looked into. */
export interface ShellCommand {
  /** The base name of the first word, or "" when that is not known. */
  program: string;
  /** The words after the first. */
  args: Word[];
  /** Each directory that it may run in, absolute. Null stands for one that cannot be worked out. */
  dirs: (string | null)[];
  /** The variables that the command line sets or exports for it. */
  env: Map<string, Word>;
  /** Its input when a heredoc, a here-string, a pipe or `<` gives it one. */
  stdin: Word | null;
  /** For an interpreter such as `python`: the code in its arguments or on its input, and the file that it runs. */
  code?: Word;
  codeFile?: Word;
  /** Its text, for messages. */
  source: string;
  /** The script file that it stands in, when that was read from the disk. */
  script?: string;
}

/** One file that would be written or deleted. Descriptor copies and `/dev/null` and its kin are none. */
export interface ShellWrite {
  kind: "write" | "delete";
  /** Absolute and normalised, with links not followed. Null when it cannot be worked out. */
  path: string | null;
  /** The path as it was written. */
  written: string;
  /** The literal text that is seen to go into the file: words, heredocs, a replacement. Not a search pattern. */
  content: string[];
  /** The command that does it, for messages. */
  source: string;
  /** When only a glob keeps `path` from being known: that glob, absolute. */
  glob?: string;
  /** Set when a folder would go with all that it holds. */
  recursive?: true;
  /** Set for `git rm` and `git mv`, which touch only tracked files. */
  byGit?: true;
  /** The script file that it stands in, when that was read from the disk. */
  script?: string;
}

/** What a command line would do, as far as its text shows. */
export interface ShellAnalysis {
  /** In the order that they would start. */
  commands: ShellCommand[];
  writes: ShellWrite[];
  /** The body of every heredoc, wherever it goes. Those of script files on the disk are left out. */
  heredocs: string[];
  /** Why some of it could not be read (a syntax error, too deep, too long), or null. The rest is still listed. */
  unreadable: string | null;
}
