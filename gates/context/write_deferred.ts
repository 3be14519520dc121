import { writeDeferred } from "../../core/deliver/context/startup.ts";
import type { Task } from "../kit/gate.ts";

const task: Task = ({ args }) => writeDeferred(args);

export default task;
