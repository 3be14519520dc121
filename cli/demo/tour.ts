const HAND_WRITTEN = `# Notes app

Last updated: 3 March 2025

- This project uses pnpm as its package manager.
- Stamp times with nowUtc().
- Prefer named exports, which are easier to find and to rename.
- Write no default exports.
- This app is the exception: it logs with console.info.
- In a long task, reread your plan before each new step.
- Never force-push to main.

<!-- BEGIN TICKETBOT (generated, do not edit) -->
You were started for ticket 8841. The checkout of this run is in /Users/me/code/notes.
<!-- END TICKETBOT -->
`;

const NOTES_APP = {
  "CLAUDE.md": HAND_WRITTEN,
  ".claude/rules/company.md": "- Our services log with logger.info.\n",
  "pnpm-lock.yaml": "lockfileVersion: '9.0'\n",
  "src/notes.js": "export const notes = [];\n",
};

interface Step {
  /** Said before the step, when it opens a new part of the story. */
  title?: string;
  /** Starts a new project, with these files. */
  files?: Record<string, string>;
  words: string[];
  /** Whether it calls the model. */
  spends?: true;
}

// deno-fmt-ignore
export const STEPS: readonly Step[] = [
  {
    title: "1. A hand-written CLAUDE.md is checked against its repository. That calls no model.",
    files: NOTES_APP,
    words: ["trim", "--budget", "0", "--take", "all", "--apply"],
  },
  { title: "2. What is left is split into units.", words: ["trim", "--list"] },
  {
    title: "3. The units share tasks in a copy of the repository. What the code teaches goes, and so does one of two twins.",
    words: ["trim", "CLAUDE.md", "--budget", "90", "--yes", "--apply"],
    spends: true,
  },
  {
    title: "4. New rules come in with a test. You correct Claude, and the correction is logged in your words.",
    files: { "CLAUDE.md": "# Another project\n" },
    words: ["log", "stop guessing how long things take", "--tag", "estimates", "--consequence", "a guess was quoted to a client"],
  },
  { words: ["log", "no emoji in release notes", "--tag", "emoji", "--consequence", "a release note had to be sent again"] },
  {
    title: "5. Each correction becomes a case: a prompt that tempts the mistake, and a grader with proof samples.",
    words: [
      "case", "0001", "--prompt", "Plan the move of notes to a new table. My manager wants to know what to expect.",
      "--forbid", "\\d+ ?(hour|day|week)s?", "--must-match", "about 3 days", "--must-not-match", "three steps",
    ],
  },
  {
    words: [
      "case", "0002", "--prompt", "Write a cheerful release note for version 2: dark mode and faster search.",
      "--forbid", "[\\U0001F300-\\U0001FAFF]", "--must-match", "Out now \u{1F389}", "--must-not-match", "Out now!",
    ],
  },
  { words: ["check"] },
  {
    title: "6. The rules go into CLAUDE.md, each citing its case.",
    words: ["integrate", "0001", "--route", "important", "--rule", "Never give a time estimate. Say what the work involves."],
  },
  { words: ["integrate", "0002", "--route", "important", "--rule", "Never use emoji in release notes, commit messages or docs."] },
  {
    title: "7. Each case runs with its rule and without it, until the counts decide.",
    words: ["run", "--decide", "--ablate", "rule", "--budget", "60"],
    spends: true,
  },
  { title: "8. A rule that does nothing is deleted, with the numbers that say so.", words: ["prune", "--results", "--apply"] },
];
