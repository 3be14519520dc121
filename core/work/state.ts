// What `work-gate` remembers of a session. It imports nothing, so that any gate can read it at no cost.

/** The gate's name, under which its state is stored. */
export const WORK_GATE = "work-gate";

export const MODES = ["conversation", "review", "investigate", "debug", "work"] as const;
export type Mode = typeof MODES[number];

export type Phase = "planning" | "testing" | "implementation";

export type Setter = "user" | "agent" | "routing";

/** The plan that an approval covers. */
interface Binding {
  path: string;
  fingerprint: string;
  /** The commit that was checked out, or "". */
  base: string;
}

/** What an approval opens. `drift` binds the approvals so far to a plan that has changed. */
export type Step = "plan" | "tests" | "drift";

export type Grant =
  | { kind: "approval"; step: Step; plan: Binding; waived: boolean }
  | { kind: "replan" }
  | { kind: "manual test" }
  | { kind: "mode"; mode: Mode };

/** A reply that the prompt hook was given. It grants nothing until the transcript shows that the user typed it. */
export interface Claim {
  /** When it came, which also identifies it. */
  at: string;
  words: string;
  grant: Grant;
}

/** What was seen since the mode was set or the last plan ended. Paths are absolute. */
export interface Notes {
  /** Test files that were written. */
  tests?: string[];
  /** The files that held a test when the tests were approved. */
  approvedTests?: string[];
  /** Source files that were written, and that the approved plan does not list. */
  unplanned?: string[];
  /** The debug.md that was last written. */
  debugFile?: string;
  /** The last test command, when it failed. */
  failing?: string;
  /** The hosts that an investigation has read in this turn. */
  hosts?: string[];
  /** The ids of calls that were left to the user. */
  asked?: string[];
}

export interface WorkState {
  /** Absent until one is set or routed. */
  mode?: Mode;
  /** Present in work mode only. */
  phase?: Phase;
  setBy?: Setter;
  /** Present from the plan's approval on. */
  plan?: Binding;
  claim?: Claim;
  /** The transcript record of the last reply that was used. */
  spent?: string;
  /** When the user allowed testing by hand. */
  manualTestAt?: string;
  /** By check, since the last approval. */
  refusals?: Record<string, number>;
  notes?: Notes;
  /** The project's id and the time of the last prompt, by which commands find the current session. */
  seen?: { project: string; at: string };
  /** Backtests only: the text that the session's own calls gave each file. */
  replayed?: Record<string, string>;
}
