// The private log of which rules reached the model. A hook loads this, so keep its imports light.
import { join } from "@std/path";
import { stateDir } from "../../base/store/paths.ts";

export const SHOWN_LOG = "shown.jsonl";

/** One delivery. */
export interface Showing {
  at: string;
  session: string;
  /** The project's id. */
  project: string;
  /** By uid. */
  rules: string[];
}

export function shownLogPath(): string {
  return join(stateDir(), SHOWN_LOG);
}
