// The starter set, in the format that `rule import` reads. None of it is measured until its user gives it a case.
import * as v from "valibot";
import { INCOMING, type Incoming } from "./retrieval/import/source.ts";
import type { Mode, Phase } from "../work/state.ts";

const RANKED = [
  {
    id: "starter-sql",
    trigger: "When building a SQL query from input.",
    statement: "Pass values as bound parameters, and take table and column names from a fixed list.",
    rationale: "Joining strings into a database query lets the input rewrite it.",
    tags: ["injection", "select", "where", "search", "filter"],
  },
  {
    id: "starter-migration",
    trigger: "When writing a database migration or changing a schema.",
    statement: "Keep the running code working: add the column, backfill it, switch over, and drop the old one in a " +
      "later release. Never edit a migration that has been applied.",
    rationale: "Old and new code share one database during a deploy.",
    tags: ["table", "rename", "alter", "index"],
    paths: ["**/migrations/**"],
  },
  {
    id: "starter-secrets",
    trigger: "When code needs a password, token or API key.",
    statement: "Read it from the environment or a secret store. Keep it out of source, fixtures, logs and errors.",
    rationale: "A committed credential stays in the history.",
    tags: ["config", "hardcoded"],
  },
  {
    id: "starter-subprocess",
    trigger: "When starting a subprocess or a shell command from code.",
    statement: "Pass the arguments as a list with no shell, check the exit code, and set a timeout.",
    rationale: "A file name with a space or a quote changes what a shell runs.",
    tags: ["exec", "spawn", "injection"],
  },
  {
    id: "starter-errors",
    trigger: "When catching an exception or handling an error.",
    statement:
      "Catch only what you can act on, and pass the rest on with its cause. Never return a default in silence.",
    rationale: "A swallowed failure shows up later, far from where it began.",
    tags: ["try", "except", "fallback"],
  },
  {
    id: "starter-retries",
    trigger: "When calling a remote service over HTTP, or adding retries.",
    statement: "Set a timeout. Retry only what is safe to repeat, a bounded number of times, with growing delays.",
    rationale: "A retried request can charge twice, and eager clients prolong an outage.",
    tags: ["backoff", "idempotent", "network", "fetch", "webhook"],
  },
  {
    id: "starter-authorization",
    trigger: "When adding an endpoint or a route that reads or changes a user's data.",
    statement: "Check on the server that the caller may touch this very record, and test the refusal.",
    rationale: "Being logged in does not make an id in the request the caller's own.",
    tags: ["permission", "access", "handler", "api"],
  },
  {
    id: "starter-interface",
    trigger: "When renaming or removing a public function, a flag, an API field or a stored format.",
    statement: "Find its users first. Keep the old form working, or tell the user what will break.",
    rationale: "Callers outside the repository do not show in a search.",
    tags: ["breaking", "compatibility", "deprecate"],
  },
  {
    id: "starter-dependency",
    trigger: "When adding or upgrading a dependency.",
    statement: "Check that the project has nothing that does the job, confirm the package's exact name, and let the " +
      "package manager update the lock file.",
    rationale: "A guessed name may be someone else's library.",
    tags: ["install", "npm", "pip", "cargo", "version"],
  },
  {
    id: "starter-failing-test",
    trigger: "When a test is failing or flaky.",
    statement: "Find out whether the code or the test is wrong. Do not skip it, weaken its assertion or add a sleep " +
      "to make it pass.",
    rationale: "A test that cannot fail protects nothing.",
    tags: ["ci", "intermittent", "suite"],
  },
];

export function starterRules(): Incoming[] {
  return [...RANKED, ...GUIDANCE].map((rule) => v.parse(INCOMING, rule));
}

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
const GUIDANCE: object[] = [
  ...Object.entries(BY_MODE).map(([mode, statement]) => ({ id: `starter-${mode}`, statement, modes: [mode] })),
  ...Object.entries(BY_PHASE)
    .map(([phase, statement]) => ({ id: `starter-${phase}`, statement, modes: ["work"], phases: [phase] })),
];
