// A stand-in for `claude -p` that answers once, from a script. What only the real client can show (tools, hooks,
// skills, imports, retries, what it really loads) is tested end to end.
import { join } from "@std/path";
import { readText } from "../../core/base/store/files.ts";
import { MODEL } from "./harness.ts";
import type { InProcess, Start } from "./in_process.ts";
import type { MockRequest, Reply } from "./mock_api.ts";

type Request = Pick<MockRequest, "n" | "text" | "model">;

const RULE_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const COST_USD = 0.0008;

function flag({ args }: Start, name: string): string | undefined {
  return args.includes(name) ? args[args.indexOf(name) + 1] : undefined;
}

function emit(start: Start, event: object): void {
  start.stdout += `${JSON.stringify(event)}\n`;
}

function resultOf(reply: Reply, model: string): object {
  const { text, status, tool, input } = typeof reply === "string" ? { text: reply } as Exclude<Reply, string> : reply;
  if (status) return { is_error: true, api_error_status: status, result: `API Error: ${status}` };
  if (tool && tool !== "StructuredOutput") throw new Error(`only the real client can call ${tool}`);
  const modelUsage = { [model]: { inputTokens: 100, outputTokens: 20, costUSD: COST_USD } };
  return { result: text, structured_output: input, total_cost_usd: COST_USD, modelUsage };
}

/** Makes the sandbox's `claude` answer as `script` says, which sees the project's rule files and the prompt. */
export function useFakeClient(
  box: InProcess,
  script: (request: Request) => Reply | Promise<Reply>,
): { requests: Request[] } {
  const requests: Request[] = [];
  box.programs.claude = async (start) => {
    if (start.args.includes("auth")) {
      emit(start, { loggedIn: true, authMethod: "api_key", apiKeySource: "ANTHROPIC_API_KEY" });
      return 0;
    }
    const model = flag(start, "--model") ?? MODEL;
    emit(start, { type: "system", subtype: "init", model });
    if (start.stdin === "/model") return 0;
    const files = RULE_FILES.map((name) => join(start.cwd, name)).filter((path) => readText(path) !== null);
    let prompt = start.stdin;
    if (flag(start, "--input-format")) {
      emit(start, {
        type: "control_response",
        response: { response: { memoryFiles: files.map((path) => ({ path })) } },
      });
      prompt = JSON.parse(prompt.trim().split("\n").at(-1)!).message.content;
    }
    const rules = files.map((path) => readText(path)!.replace(/<!--[^]*?-->/g, ""));
    const request = { n: requests.length + 1, text: [...rules, prompt].join("\n"), model };
    requests.push(request);
    emit(start, { type: "result", subtype: "success", num_turns: 1, ...resultOf(await script(request), model) });
    return 0;
  };
  return { requests };
}
