import { projectOf } from "../../core/base/git/project.ts";
import { writeHandoff } from "../../core/work/memory/handoff.ts";
import type { Task } from "../kit/gate.ts";

const task: Task = async ({ args: [sessionId = "", transcriptPath = "", work = "{}"], projectDir }) => {
  await writeHandoff({ project: projectOf(projectDir), sessionId, transcriptPath, work: JSON.parse(work) });
};

export default task;
