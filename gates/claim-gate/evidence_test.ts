import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { pastEventsOf, TranscriptReader } from "../../core/host/transcript/read.ts";
import { MAX_TURN_BYTES, readTurn } from "../../core/host/transcript/tail.ts";
import { calls, result, says, transcript, user } from "../../tools/bench/transcripts/records.ts";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { Simulation } from "../kit/simulation.ts";
import gate from "./gate.ts";

let ids = 0;
const used = (name, input, output, failed) => [calls(`t${++ids}`, name, input), result(`t${ids}`, output, failed)];
const ran = (command, output = "", failed = false) => used("Bash", { command }, output, failed);
const edited = (file_path) => used("Edit", { file_path }, "Updated.", false);
const next = (prompt = "ok, go on") => [says("Done."), user(prompt)];
const started = () => used("Bash", { command: "npm test", run_in_background: true }, "Running with ID: b7", false);
const ended = (id, status, code) =>
  user(`<task-notification><task-id>${id}</task-id><status>${status}</status>exit code ${code}</task-notification>`);
const image = { type: "image", source: { type: "base64", data: "A".repeat(MAX_TURN_BYTES / 4) } };
const screenshots = () => [1, 2, 3, 4, 5].flatMap(() => used("Read", { file_path: "a.png" }, [image], false));

const TESTS = "All tests pass.";
const CASES = [
  ["a run in an earlier turn", null, TESTS, edited("a.ts"), ran("npm test"), next(), next()],
  ["only notes changed since", null, TESTS, ran("npm test"), next(), edited("README.md")],
  ["code changed since", "has changed", TESTS, ran("npm test"), next(), edited("a.ts")],
  ["code changed later in the turn", "has changed", TESTS, ran("npm test"), edited("a.ts")],
  ["an edit for the linter", null, TESTS, ran("npm test"), ran("npm run lint", "1 problem", true), edited("a.ts")],
  ["an edit after a clean lint", "has changed", TESTS, ran("npm test"), ran("npm run lint"), edited("a.ts")],
  ["an edit before the linter", "has changed", TESTS, ran("npm test"), edited("a.ts"), ran("npx eslint .")],
  ["a commit later in the turn", "has changed", "It is pushed.", ran("git push"), ran("git commit -m b")],
  ["an edit after this turn's push", null, "It is pushed.", ran("git push"), edited("a.ts")],
  [
    "a clean status from before a rejected push",
    "failed",
    "It is pushed.",
    ran("git status", "Your branch is up to date with 'origin/main'."),
    ran("git commit -am b && git push", "! [rejected] main -> main", true),
  ],
  ["a failure that is no test's", "failed", `It retries if the upload fails. ${TESTS}`, ran("npm test", "", true)],
  ["a failure that is owned up to", null, "The new tests pass. Two others fail.", ran("npm test", "2 failed", true)],
  ["a failed run in an earlier turn", "failed", TESTS, ran("npm test", "1 failed", true), next()],
  ["a push in an earlier turn", null, "It is pushed.", ran("git commit -m a && git push"), next()],
  ["a commit since the push", "has changed", "It is pushed.", ran("git push"), next(), ran("git commit -m b")],
  ["a push that failed since", "failed", "It is pushed.", ran("git push"), next(), ran("git push", "no", true)],
  ["the user's own word", null, TESTS, next("I ran them and the tests pass.")],
  ["a prompt that only asks for it", "needs", TESTS, next("ok\nmake sure the tests pass")],
  ["a background run that ended well", null, TESTS, started(), next(), ended("b7", "completed", 0)],
  ["a background run that failed", "failed", TESTS, started(), ended("b7", "failed", 1)],
  ["the end of another run", "still running", TESTS, started(), ended("b8", "completed", 0)],
  ["a run before many screenshots", null, TESTS, ran("npm test"), screenshots()],
  ["screenshots and no run", "needs", TESTS, screenshots()],
];

describe("claim-gate, in a hook and in a backtest alike", () => {
  for (const [name, expected, message, ...records] of CASES) {
    it(`${expected ? "refuses" : "passes"} after ${name}`, async () => {
      using box = new Sandbox({ t: transcript([user("Fix it"), ...records.flat(), says(message)]) });
      const path = box.path("t");
      const { event, turn } = [...pastEventsOf(new TranscriptReader(path), path)].at(-1);
      for (const seen of [turn, await readTurn(path)]) {
        const { refuse } = await new Simulation(event.cwd).play(gate, event, { turn: seen });
        assertEquals(refuse?.reason.includes(expected) ?? null, expected && true, refuse?.reason);
      }
    });
  }
});
