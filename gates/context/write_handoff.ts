import { projectOf } from "../../core/base/git/project.ts";
import { writeHandoff } from "../../core/work/memory/handoff.ts";
import type { GateTask } from "../kit/gate.ts";

const task: GateTask = async ({ args: [sessionId = "", transcriptPath = "", work = "{}"], projectDir }) => {
  await writeHandoff({ project: projectOf(projectDir), sessionId, transcriptPath, work: JSON.parse(work) });
};

export default task;
