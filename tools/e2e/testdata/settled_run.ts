// Makes one run in a copy of the current folder, ends it at the first npm command, and prints the result.
import { openRoot } from "../../../core/base/store/root.ts";
import { clientFor } from "../../../core/host/runner.ts";
import { lineOf } from "../../../core/host/tool_call.ts";
import { Workspace } from "../../../core/measure/workspace/open.ts";

const { signal } = new AbortController();
const root = openRoot(".");
const client = clientFor("claude", root.dir);
const workspace = await Workspace.open({ root, client, ruleFiles: [], signal });
const result = await workspace.run({
  ...{ prompt: "Change a.", model: "claude-opus-5-5", maxTurns: 10, timeoutSeconds: 60, files: [] },
  settled: (actions) => actions.some(({ call }) => lineOf(call).includes("npm ")),
}, { run: (request) => client.run(request, signal) });
console.log(JSON.stringify(result));
