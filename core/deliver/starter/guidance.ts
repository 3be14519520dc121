import type { Mode, Phase } from "../../work/state.ts";

const BY_MODE: Record<Mode, string> = {
  conversation: "Answer the question that was asked, say what you checked and what you assume, and change no file " +
    "unless you are asked to.",
  review: "Read the whole change and its callers. Report faults by severity, each with its file, its line and an " +
    "input that shows it. Leave the fixing until you are asked.",
  investigate: "Say what would answer the question, then look. Give each finding its source (a file and line, a " +
    "command or a page), keep it apart from inference, and say where you did not look.",
  debug: "Reproduce the failure first. Test one explanation at a time, and write down the root cause with its " +
    "evidence before you edit. Then run the reproduction again, and look for the same fault elsewhere.",
  work: "Make the smallest change that does the whole job, in the style of the code around it.",
};

const BY_PHASE: Record<Phase, string> = {
  planning: "Read the code before you plan. List each file with the reason for changing it, name the option that " +
    "you turned down, and state each capability so that a test could check it.",
  testing: "Write a test for each capability of the plan, with bad input and the edges. Run them, and see that they " +
    "fail because the feature is missing.",
  implementation: "Keep to the approved plan, and say so if it proves wrong. Run the tests after the last edit, and " +
    "report what they printed and what is left undone.",
};

/** Method guidance for each mode, and for each phase of work mode. */
export const GUIDANCE: object[] = [
  ...Object.entries(BY_MODE).map(([mode, statement]) => ({ id: `starter-${mode}`, statement, modes: [mode] })),
  ...Object.entries(BY_PHASE)
    .map(([phase, statement]) => ({ id: `starter-${phase}`, statement, modes: ["work"], phases: [phase] })),
];
