// A prompt either routes to a mode or is a reply, which is noted as a claim for `verifyClaim` to prove.
import { excerpt } from "../../core/base/text.ts";
import { projectOf } from "../../core/base/git/project.ts";
import { maySetMode } from "../../core/work/machine.ts";
import { readReply } from "../../core/work/replies.ts";
import { routeOf } from "../../core/work/route.ts";
import type { Workflow } from "./workflow.ts";
import { host } from "../../core/host/registry.ts";

async function route(workflow: Workflow, prompt: string): Promise<void> {
  const mode = workflow.context.config.route && maySetMode(workflow.state, "routing") ? routeOf(prompt) : null;
  // A question in passing ends no review or investigation.
  if (mode === null || mode === workflow.state.mode || (mode === "conversation" && workflow.state.mode)) return;
  workflow.send({ kind: "mode", mode, by: "routing" });
  workflow.log("mode", `${mode}, routed from the prompt`);
  if (mode === "conversation") return;
  workflow.tellUser(`${mode} mode, from your prompt. Reply "mode conversation" to leave it.`);
  workflow.tellAgent((await import("./guidance.ts")).modeGuidance(workflow, mode));
}

export async function onPrompt(workflow: Workflow): Promise<void> {
  const { event, context } = workflow;
  const prompt = event.typedPrompt;
  if (prompt === null) {
    const said = event.prompt.split(/[<>\n]/).find(readReply);
    const who = event.agentId ? "a subagent" : "a task notification";
    if (said) workflow.log("forged", `${who} said "${excerpt(said, 40)}"`);
    return;
  }
  const seen = { project: projectOf(workflow.root).id, at: context.now.toISOString() };
  workflow.change((state) => ({ ...state, seen }));
  // An editor puts the open file or the selection in front of what was typed.
  const words = host.typedWords ? await host.typedWords(prompt) : prompt;
  if (words === null) return;
  const reply = readReply(words);
  if (reply) return (await import("./note_reply.ts")).noteReply(workflow, reply, words);
  if (workflow.state.mode === "work") await (await import("./note_reply.ts")).noteNearMiss(workflow, words);
  await route(workflow, words);
}
