import { stripAnsiCode } from "@std/fmt/colors";
import { basename, join } from "@std/path";
import { messageOf } from "../../core/base/errors.ts";
import { redact } from "../../core/base/redact.ts";
import { excerpt, plainText } from "../../core/base/text.ts";
import { runProcess } from "../../core/base/process/spawn.ts";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { homeDir } from "../../core/base/store/paths.ts";
import { BUDGET_SECONDS, type Command } from "./settings.ts";

const DEFAULT_SECONDS = 120;
/** A linter's first error is at the start, and a test run's summary at the end. */
const KEPT_AT_EACH_END = 1200;

function trimmed(output: string): string {
  const text = redact(plainText(stripAnsiCode(output))).trim();
  const cut = text.length - 2 * KEPT_AT_EACH_END;
  if (cut <= 0) return text;
  return `${text.slice(0, KEPT_AT_EACH_END)}\n[${cut} characters left out]\n${text.slice(-KEPT_AT_EACH_END)}`
    .toWellFormed();
}

interface Input {
  cwd: string;
  /** The absolute paths that each placeholder stands for. */
  slots?: Record<string, string[]>;
  stdin?: string;
}

/** Runs the user's commands for one event, within the time that they share. */
export class Runner {
  readonly #deadline = Date.now() + BUDGET_SECONDS * 1000;
  readonly #notices = new Set<string>();

  /** For the user: what the model cannot put right. */
  get notice(): string | undefined {
    return [...this.#notices].join("\n") || undefined;
  }

  tell(text: string): void {
    this.#notices.add(`trimwrit check-gate: ${text}`);
  }

  /** A command that cannot be run is no failure of the model's, and becomes a notice. */
  async run(command: Command, { cwd, slots = {}, stdin }: Input): Promise<{ output: string; failure?: string }> {
    const argv = command.run.flatMap((word) =>
      Object.hasOwn(slots, word) ? slots[word]! : word.replace(/^~(?=$|\/)/, () => homeDir())
    );
    const shown = `\`${excerpt(redact(argv.map(shellQuote).join(" ")), 200)}\``;
    const seconds = command.timeout_seconds ?? DEFAULT_SECONDS;
    const timeoutMs = Math.min(seconds * 1000, this.#deadline - Date.now());
    try {
      if (timeoutMs <= 0) throw new Error(`the ${BUDGET_SECONDS} s for this event are used up`);
      // Deno versions differ on where a relative program is looked for.
      const program = /^[^/]+\//.test(argv[0]!) ? `${cwd}/${argv[0]}` : argv[0]!;
      const { ending, code, stdout, stderr } = await runProcess([program, ...argv.slice(1)], { cwd, stdin, timeoutMs });
      if (ending === "exit" && code === 0) return { output: trimmed(stdout) };
      const how = ending === "exit" ? `failed with exit code ${code}` : `was stopped after ${timeoutMs / 1000} s`;
      return { output: "", failure: `${shown} ${how}.\n${trimmed(`${stdout.trimEnd()}\n${stderr}`)}`.trimEnd() };
    } catch (error) {
      this.tell(`${command.run[0]} did not run, so its check was not made: ${messageOf(error)}`);
      return { output: "" };
    }
  }

  /** The first failure, or "". Later commands often depend on earlier ones, as a linter does on a formatter. */
  async firstFailure(commands: Command[], input: Input): Promise<string> {
    for (const command of commands) {
      const { failure } = await this.run(command, input);
      if (failure) return failure;
    }
    return "";
  }

  /** The same for a text that the file at `path` does not hold yet. */
  async draftFailure(commands: Command[], path: string, text: string, cwd: string): Promise<string> {
    const folder = Deno.makeTempDirSync({ prefix: "trimwrit-draft-" });
    try {
      const draft = join(folder, basename(path));
      Deno.writeTextFileSync(draft, text);
      return await this.firstFailure(commands, { cwd, stdin: text, slots: { "{file}": [path], "{draft}": [draft] } });
    } finally {
      Deno.removeSync(folder, { recursive: true });
    }
  }
}
