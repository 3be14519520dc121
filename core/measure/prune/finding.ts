import type { Subject } from "../subject.ts";
import type { Placed } from "../../rules/rule_files.ts";

export interface Finding {
  kind: "orphan" | "unused-case" | "inert" | "inert-fail" | "harmful";
  /** Null for an unused case. */
  placed: Placed | null;
  case: string;
  detail: string;
  numbers: object;
  /** Why `--apply` leaves the rule, or null when this finding deletes it. */
  kept: string | null;
  /** The subjects whose runs show the rule inert, when they do. */
  subjects?: Subject[];
}
