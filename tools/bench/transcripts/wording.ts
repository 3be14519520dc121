// Templates for `Dice.fill`.

export const PROJECTS: readonly string[] = [
  "/home/dev/src/store",
  "/home/dev/src/store/.claude/worktrees/quiet-heron",
  "/home/dev/src/console",
  "/home/dev/work/etl.jobs",
  "/Users/dev/code/phone-app",
  "C:\\Users\\dev\\repos\\setup",
];

export const TASKS: readonly string[] = [
  "Give the {n} list a sort order and test it in {f}.",
  "How does a {n} travel between the {n} service and its database?",
  "Create a migration with a unique key on {n}_id.",
  "Extract {v} out of {f} so that others can call it.",
  "Find out where the nightly {n} batch spends its time.",
  "Prepare a changelog entry covering {n} and {n}.",
  "Connect the {n} dialog with {v} from {f}.",
  "Bitte schreibe eine Vorschau f\u00fcr {n} in {f}.",
  "Peux-tu ajouter un tri des {n} dans {f} ?",
  "This stack came up:\n  at {v} ({f}:{d})\n  at {v} ({f}:{d})\nWhich {n} causes it?",
];

export const DETAILS: readonly string[] = [
  "Several {n} customers asked about it last week.",
  "Our wiki describes this under {n} handling.",
  "You can model it on {f}.",
  "The deadline is the coming {n} release.",
  "Test fixtures exist for every {n} type.",
  "Security signs off whatever touches {n} records.",
  "Traffic peaks around {d} {n} requests each second.",
  "Legacy apps reach {v} over the proxy.",
  "For context, the {n} supplier changed recently.",
  "Mockups are attached to the {n} epic.",
  "Rollout happens gradually behind a {n} toggle.",
  "Graphs are under the {n} panel.",
];

export const DECOYS: readonly string[] = [
  "A customer says the {n} chart is broken, could you investigate?",
  "Write a check that flags unused {n} exports in {f}.",
  "Display 'wrong code' when the {n} form gets a bad value.",
  "Offer an undo link only once a {n} has been archived.",
];

export const NODS: readonly string[] = ["ok", "yes", "thanks", "continue", "go ahead", "great"];

export const CORRECTIONS = {
  explicit: [
    "No, don't stub the {n} store in tests. Run against a real one.",
    "Why do you keep wrapping {v} in a retry? Let it fail.",
    "From now on, lint before you call the {n} change finished.",
    "That's wrong, {f} is vendored. Never patch vendored code.",
    "Never skip the commit hooks, repair the {n} check instead.",
    "Use yarn instead of npm here, I told you that for {n} already.",
    "Nein, so nicht. Bitte nie ohne Review mergen, auch nicht bei {n}.",
    "Non, c'est faux. Ne modifie jamais {f} sans me demander.",
  ],
  /** With none of the usual words. */
  implicit: [
    "Those log lines add nothing. Take them out of {f}.",
    "I wanted one {n} fix and this renames half the module. Put it back.",
    "We store {n} amounts in cents here.",
    "Hmm, {f} already has a {n} helper, call that.",
  ],
  afterDenial: ["Keep the {n} folder as it is.", "Don't delete it, move the {n} code aside."],
  afterInterrupt: ["Wait, those are the live {n} settings.", "Stop, touch only {f}."],
} as const;

export const MACHINE: readonly string[] = [
  "Continue from where you left off.",
  "This session is being continued from a previous conversation. The user said never to change {f}.",
  "<command-name>/clear</command-name>\n<command-message>clear</command-message>\n<command-args></command-args>",
  "<local-command-stdout>Model set</local-command-stdout>",
  "Base directory for this skill: /home/dev/.claude/skills/audit\n\n# Audit\nAlways read first. Never guess.",
  "Stop hook feedback:\nDon't stop, the {n} suite is red.",
];
