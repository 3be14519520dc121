// The commands that matter to the workflow for what they are, and not for what they write.
import type { ShellCommand } from "../../core/base/shell/analysis.ts";

const RUNNERS = new Set(["npx", "pnpx", "bunx", "pnpm", "yarn", "npm", "deno", "node"]);

/** The mode that `trimwrit work mode` is given, as it is written. */
export function modeAskedBy({ program, args }: ShellCommand): string | undefined {
  const words = args.map(({ text }) => text);
  const isOurs = program === "" || program.startsWith("trimwrit") ||
    (RUNNERS.has(program) && words.some((word) => word.includes("trimwrit")));
  if (!isOurs || words.includes("--help") || words.includes("-h")) return undefined;
  const operands = words.filter((word, at) => !word.startsWith("-") && !/^--[re]\w*$/.test(words[at - 1] ?? ""));
  const at = operands.indexOf("work");
  return at !== -1 && operands[at + 1] === "mode" ? operands[at + 2] : undefined;
}

const TESTERS = new Set(["pytest", "jest", "vitest", "mocha", "rspec", "phpunit", "tox", "ctest", "unittest"]);
const BUILDERS = new Set(
  [...RUNNERS, "bun", "go", "cargo", "make", "mvn", "gradle", "gradlew", "dotnet", "mix", "uv", "poetry", "bundle"],
);

export function runsTests({ program, args }: ShellCommand): boolean {
  if (TESTERS.has(program)) return true;
  const words = args.slice(0, 3).map(({ text }) => text);
  return (BUILDERS.has(program) || program.startsWith("python")) && !words.includes("install") &&
    words.some((word) => TESTERS.has(word) || /^(?:--)?test(?::|$)/.test(word));
}
