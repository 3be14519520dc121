// The scheduler only starts a script, which holds the rest: cron cuts a command at 1,000 bytes, and schtasks at 261.
import { powerShellQuote, shellQuote } from "../../base/shell/quote.ts";

/** What runs each week. Paths are absolute. */
interface Job {
  argv: string[];
  env: Record<string, string>;
  /** Takes the output of the latest run. */
  log: string;
}

const HEADING = "# Written by trimwrit schedule add, which replaces it.";

export function shellScript({ argv, env, log }: Job): string {
  return [
    "#!/bin/sh",
    HEADING,
    `exec >${shellQuote(log)} 2>&1 </dev/null`,
    ...Object.entries(env).map(([name, value]) => `export ${name}=${shellQuote(value)}`),
    `exec ${argv.map(shellQuote).join(" ")}\n`,
  ].join("\n");
}

/** Windows PowerShell reads a script as UTF-8 only after a byte order mark. */
export function powerShellScript({ argv, env, log }: Job): string {
  return [
    `\uFEFF${HEADING}`,
    ...Object.entries(env).map(([name, value]) => `$env:${name} = ${powerShellQuote(value)}`),
    // A redirection would read brackets in the path as a pattern.
    `& ${argv.map(powerShellQuote).join(" ")} 2>&1 | Out-File -Encoding utf8 -LiteralPath ${powerShellQuote(log)}`,
    "exit $LASTEXITCODE\r\n",
  ].join("\r\n");
}
