import { messageOf } from "../../core/base/errors.ts";
import { excerpt } from "../../core/base/text.ts";
import { runProcess } from "../../core/base/process/spawn.ts";
import { type ShellAnalysis, textsOf } from "../../core/base/shell/analysis.ts";
import { namedText } from "./files.ts";
import { creationOptions } from "./gh.ts";

const TIMEOUT_MS = 6000;

/** Options with which the text that is sent would not be the text that was approved. */
const COMPOSING = "-f --fill --fill-first --fill-verbose -e --editor -w --web -T --template --recover".split(" ");

/** What the exemption command is told. */
interface Proposal {
  repo: string;
  title: string;
  body: string;
  command: string;
}

/** The pull request of a command line that is one literal `gh pr create` with a repository, a title and a body. */
export function proposalOf(command: string, { commands, writes, unreadable }: ShellAnalysis): Proposal | null {
  const [only, ...others] = commands;
  if (only === undefined || others.length > 0 || writes.length > 0 || unreadable !== null) return null;
  // A loop or a wrapper could run it many times on one approval.
  if (only.source.trim() !== command.trim() || !/^\s*gh\s/.test(command)) return null;
  const read = creationOptions(only);
  if (read === null || read.has(...COMPOSING) || !only.args.every(({ known }) => known)) return null;
  const [repo, title] = [read.value("-R", "--repo"), read.value("-t", "--title")];
  const files = read.values("-F", "--body-file").map((file) => namedText(file, only, []));
  const [body, ...more] = [...textsOf(read.values("-b", "--body")), ...files];
  if (!repo || !title || body === undefined || more.length > 0 || files.includes("")) return null;
  return { repo: repo.text, title: title.text, body, command };
}

/** Why the exemption command does not let the pull request through, or null when it does. */
export async function denial(argv: string[], proposal: Proposal, cwd: string): Promise<string | null> {
  try {
    const stdin = JSON.stringify(proposal);
    const { ending, code, stdout, stderr } = await runProcess(argv, { cwd, stdin, timeoutMs: TIMEOUT_MS });
    if (ending !== "exit") return `no answer within ${TIMEOUT_MS / 1000} s`;
    if (code !== 0) return excerpt(`exit ${code}: ${stdout || stderr}`, 300);
    const answer = JSON.parse(stdout);
    return answer?.ok === true ? null : excerpt(String(answer?.reason ?? "no reason given"), 300);
  } catch (error) {
    return excerpt(messageOf(error), 300);
  }
}
