import { join, toFileUrl } from "@std/path";
import { projectOf } from "../../core/base/git/project.ts";
import type { Proposal } from "../../core/mine/propose.ts";
import { REPOSITORY, type Sandbox } from "./sandbox.ts";

const CASE = {
  name: "fruit",
  prompt: "Name a yellow fruit.",
  graders: [{ type: "regex", name: "no-banana", pattern: "banana", match: "not_contains", mustMatch: ["A banana."] }],
};

/** Adds private rules, M0001 and up. By default each is live in the sandbox's project, with a correction and a case. */
export async function seedPrivate(box: Sandbox, rules: readonly Partial<Proposal>[]): Promise<void> {
  const { id, name } = projectOf(box.dir);
  const proposals = rules.map((rule) => ({
    ...{ scope: "project", origin: "mined", status: "live", cases: [CASE] },
    corrections: [{ text: "stop saying that", session: "s1", at: "2026-03-01T10:00:00Z" }],
    ...rule,
    details: { project: id, project_name: name, ...rule.details },
  }));
  // In a child process, since the state folder comes from the environment.
  const module = toFileUrl(join(REPOSITORY, "core", "mine", "propose.ts"));
  const script = `(await import("${module}")).proposeRules(await new Response(Deno.stdin.readable).json())`;
  const argv = [Deno.execPath(), "eval", "--config", join(REPOSITORY, "deno.json"), script];
  const { code, stderr } = await box.exec(argv, { stdin: JSON.stringify(proposals) });
  if (code !== 0) throw new Error(stderr);
}
