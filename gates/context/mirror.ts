import { resolve } from "@std/path";
import { projectOf } from "../../core/base/git/project.ts";
import { keepCopy } from "../../core/work/memory/mirror/copy.ts";
import { isAutoMemory } from "../../core/work/paths.ts";
import type { GateTask } from "../kit/gate.ts";

const task: GateTask = ({ args: [path = ""], projectDir }) => {
  if (isAutoMemory(path)) keepCopy(projectOf(projectDir), resolve(path));
};

export default task;
