// What `work-gate` remembers of a session. It imports nothing, so that any gate can read it at no cost.

/** The gate's name, under which its state is stored. */
export const WORK_GATE = "work-gate";

export const MODES = ["conversation", "review", "investigate", "debug", "work"] as const;
export type Mode = typeof MODES[number];

export type Phase = "planning" | "testing" | "implementation";

export interface WorkState {
  /** Absent until one is set or routed. */
  mode?: Mode;
  /** Present in work mode only. */
  phase?: Phase;
}
