const MAX_WORDS = 100;

/** For text that could not be parsed: the subcommand and arguments after each `git`, with quoting ignored. */
export function looseCommands(text: string): string[][] {
  return text.replace(/\\\n|["'\\]/g, "").split(/[;&|()`\n]/).flatMap((part) => {
    const words = part.trim().split(/\s+/);
    let at = words.findIndex((word) => word === "git" || word.endsWith("/git")) + 1;
    if (at === 0) return [];
    while (words[at]?.startsWith("-")) at += /^(?:-[Cc]|--git-dir|--work-tree)$/.test(words[at]!) ? 2 : 1;
    return [words.slice(at, at + MAX_WORDS)];
  });
}
