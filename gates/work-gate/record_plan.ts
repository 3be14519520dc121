import { projectOf } from "../../core/base/git/project.ts";
import { recordPlan } from "../../core/work/approved_plans.ts";
import type { GateTask } from "../kit/gate.ts";

const task: GateTask = ({ args: [plan], projectDir }) => recordPlan(projectOf(projectDir).id, JSON.parse(plan!));

export default task;
