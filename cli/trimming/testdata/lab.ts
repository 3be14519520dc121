import { readText } from "../../../core/base/store/files.ts";
import { host } from "../../../core/host/registry.ts";
import { shareHome } from "../../../tools/testing/env.ts";
import { MODEL } from "../../../tools/testing/harness.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { rulesToDraft, scriptedCheck, scriptedTasks } from "../../../tools/testing/task_drafts.ts";
import { invoke, parseWords } from "../../arguments.ts";
import { GLOBAL_FLAGS } from "../../command.ts";

export const rule = (word) => `- Our tool for that part of the work is ${word}.\n`;
export const wordOf = (text) => /is (\w+)/.exec(text)[1];

/**
 * Commands in this process. A rule names a tool, and its check wants `use TOOL`. The model uses those that are in
 * `p.knows(rules, copy)` or that a rule names, unless it is told the opposite.
 */
export async function lab(text, { source = "answer", git = true, fact = false } = {}) {
  const box = new Sandbox({ "CLAUDE.md": text });
  const home = shareHome(box);
  if (git) await box.git("init", "-q");
  const p = {
    box,
    calls: 0,
    drafts: [],
    out: "",
    err: "",
    knows: () => ["alpha"],
    noSandbox: null,
    failure: () => null,
  };
  const streams = { out: Deno.stdout, err: Deno.stderr };
  for (const [name, stream] of Object.entries(streams)) {
    stream.writeSync = (bytes) => (p[name] += new TextDecoder().decode(bytes), bytes.length);
  }
  Deno.stdin.isTerminal = Deno.stderr.isTerminal = () => false;
  const paid = () => ({ failure: p.failure(++p.calls), costUsd: 0.01, modelUsage: {} });
  const client = {
    preflight: () => Promise.resolve(p.noSandbox),
    ask({ prompt }) {
      const asked = rulesToDraft(prompt);
      p.drafts.push(asked.map(({ text }) => wordOf(text)));
      const checkOf = ({ text }) => ({ ...scriptedCheck(source, `use ${wordOf(text)}`, `skip ${wordOf(text)}`), fact });
      return Promise.resolve({ ...paid(), text: JSON.stringify(scriptedTasks(asked, checkOf)) });
    },
    run({ stage, copy }) {
      const rules = copy
        ? readText(`${copy.cwd}/${p.file ?? "CLAUDE.md"}`)
        : stage.files.map(({ text }) => text).join("\n");
      const uses = (word) =>
        !rules.includes(`skip ${word}`) && (rules.includes(word) || p.knows(rules, copy).includes(word));
      const lines = [...new Set(p.drafts.flat()), "omega"].map((word) => `${uses(word) ? "use" : "skip"} ${word}`);
      const search = { call: host.tools.call("Bash", { command: "ls" }), refused: false, resultTokens: 900 };
      const actions = lines.map((command) => ({ call: host.tools.call("Bash", { command }), refused: false }));
      if (p.read) actions.unshift({ ...search, resultTokens: p.read });
      const work = copy &&
        { actions: p.read || rules.includes("alpha") ? actions : [search, ...actions], loaded: p.loaded };
      return Promise.resolve({
        ...paid(),
        answer: { text: lines.join("\n"), toolCalls: [], created: new Map(), work },
      });
    },
  };
  p.command = async (name, ...args) => {
    const { default: command } = await import(`../../commands/${name}.ts`);
    p.out = p.err = "";
    const parsed = parseWords([...args, "--root", box.dir], { ...GLOBAL_FLAGS, ...command.flags });
    return await invoke(name, command, parsed, { client });
  };
  p.json = async (...args) => (await p.command(...args, "--json"), JSON.parse(p.out));
  p.trim = (...args) => p.json("trim", "--model", MODEL, "--yes", "--budget", "300", "--max-usd", "50", ...args);
  p.states = async () => (await p.json("trim", "--list")).units.map(({ state }) => state);
  p.idOf = async (word) => (await p.json("trim", "--list")).units.find(({ text }) => text.includes(word)).id;
  p[Symbol.dispose] = () => {
    for (const stream of Object.values(streams)) delete stream.writeSync;
    delete Deno.stdin.isTerminal;
    delete Deno.stderr.isTerminal;
    home[Symbol.dispose]();
    box[Symbol.dispose]();
  };
  return p;
}
