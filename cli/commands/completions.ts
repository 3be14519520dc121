import { Refusal } from "../../core/base/errors.ts";
import { defineCommand } from "../command.ts";
import { SCRIPTS } from "../completions/scripts.ts";
import { suggest } from "../completions/suggest.ts";
import { print } from "../output.ts";

export default defineCommand({
  args: ["SHELL", "[WORD...]"],
  details: "SHELL is bash, zsh or fish. Load the script from the shell's startup file: in bash or zsh as in the " +
    "example (in zsh after compinit), and in fish with `trimwrit completions fish | source`.",
  flags: { suggest: { type: "switch", help: "For the script: print what can complete the last WORD" } },
  example: 'eval "$(trimwrit completions bash)"',
  async run({ args: [shell = "", ...words], flags, commands = [] }): Promise<void> {
    if (!Object.hasOwn(SCRIPTS, shell)) {
      throw new Refusal(`SHELL must be ${Object.keys(SCRIPTS).join(" or ")}, not "${shell}".`);
    }
    if (!flags.suggest) {
      if (words.length > 0) throw new Refusal(`unexpected "${words[0]}". Name one shell.`);
      return print(SCRIPTS[shell]);
    }
    const suggestions = await suggest(commands, words);
    if (typeof suggestions === "string") print(`:${suggestions}`);
    else for (const choice of suggestions) print(choice.join("\t"));
  },
});
