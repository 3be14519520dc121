import { projectOf } from "../../core/base/git/project.ts";
import { recordPlan } from "../../core/work/approved_plans.ts";
import type { Task } from "../kit/gate.ts";

const task: Task = ({ args: [plan], projectDir }) => recordPlan(projectOf(projectDir).id, JSON.parse(plan!));

export default task;
