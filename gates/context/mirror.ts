import { projectOf } from "../../core/base/git/project.ts";
import { mirrorFile } from "../../core/work/memory/mirror/copy.ts";
import type { Task } from "../kit/gate.ts";

const task: Task = ({ args: [path = ""], projectDir }) => mirrorFile(projectOf(projectDir), path);

export default task;
