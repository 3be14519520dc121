// Where the approved plans are logged. A hook loads this, so keep its imports light.
import { join } from "@std/path";
import { stateDir } from "../base/store/paths.ts";
import { fingerprint } from "../base/store/session.ts";

/** Under the state folder. */
export const PLANS_FOLDER = "plans";

export function plansPath(projectId: string): string {
  return join(stateDir(), PLANS_FOLDER, `${fingerprint(projectId)}.jsonl`);
}
