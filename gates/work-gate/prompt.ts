// A prompt either routes to a mode or is a reply, which is noted as a claim for `settle` to prove.
import { excerpt } from "../../core/base/text.ts";
import { projectOf } from "../../core/base/git/project.ts";
import { maySetMode } from "../../core/work/machine.ts";
import { readReply } from "../../core/work/replies.ts";
import { routeOf } from "../../core/work/route.ts";
import type { Scene } from "./scene.ts";
import { host } from "../../core/host/registry.ts";

async function route(scene: Scene, prompt: string): Promise<void> {
  const mode = scene.context.config.route && maySetMode(scene.state, "routing") ? routeOf(prompt) : null;
  // A question in passing ends no review or investigation.
  if (mode === null || mode === scene.state.mode || (mode === "conversation" && scene.state.mode)) return;
  scene.send({ kind: "mode", mode, by: "routing" });
  scene.log("mode", `${mode}, routed from the prompt`);
  if (mode === "conversation") return;
  scene.tellUser(`${mode} mode, from your prompt. Reply "mode conversation" to leave it.`);
  scene.tellAgent((await import("./guidance.ts")).modeGuidance(scene, mode));
}

export async function onPrompt(scene: Scene): Promise<void> {
  const { event, context } = scene;
  const prompt = event.typedPrompt;
  if (prompt === null) {
    const said = event.prompt.split(/[<>\n]/).find(readReply);
    const who = event.agentId ? "a subagent" : "a task notification";
    if (said) scene.log("forged", `${who} said "${excerpt(said, 40)}"`);
    return;
  }
  const seen = { project: projectOf(scene.root).id, at: context.now.toISOString() };
  scene.change((state) => ({ ...state, seen }));
  // An editor puts the open file or the selection in front of what was typed.
  const words = await host.typedWords(prompt);
  if (words === null) return;
  const reply = readReply(words);
  await (reply ? (await import("./hear.ts")).hear(scene, reply, words) : route(scene, words));
}
