// What makes a task's runs meaningless, found with no model call.
import { asRefusal } from "../../base/errors.ts";
import { excerpt } from "../../base/text.ts";
import { type Problem, stressTexts } from "../check.ts";
import { DODGES } from "../draft/graders.ts";
import { promptFaults } from "../prompt.ts";
import { decide, findHits, type Hits } from "./judge.ts";
import { type Check, needsRepository, type Outcome, probesOf, STEPS, type Test } from "./language.ts";
import { type Task, TASK_FILE } from "./task.ts";
import { readSample, type Trace } from "./trace.ts";

/** A made-up run, and what its hits say against the check. */
interface Trial {
  trace: Trace;
  fault(hits: Hits): string | null;
}

function formFault(test: Test): string | null {
  const { when, require, forbid, order, fact } = test;
  if (!require && !forbid) return 'it has neither "require" nor "forbid", so nothing can break it';
  if (!require && (order || fact)) return `"${order ? "order" : "fact"}" needs "require"`;
  if (order && !(STEPS.has(when.in) && STEPS.has(require!.in))) {
    return `with "order", both "when" and "require" must look in ${[...STEPS].join(", ")}: nothing else has an order`;
  }
  const stray = probesOf(test).find((probe) => probe.files && probe.in !== "added" && probe.in !== "removed");
  return stray ? `"files" is only for added and removed lines, not for ${stray.in}` : null;
}

function expecting(check: Check, what: string, trace: Trace, expected: Outcome): Trial {
  const fault = (hits: Hits): string | null => {
    const { outcome } = decide(check, hits);
    if (outcome === expected) return null;
    const seen = (["when", "require", "forbid"] as const).flatMap((key) =>
      check[key] ? `"${key}" ${hits.get(check[key])!.length > 0 ? "matches" : "finds nothing"} in ${check[key].in}` : []
    );
    return `${what} comes out as "${outcome}", not "${expected}": ${seen.join(", ")}`;
  };
  return { trace, fault };
}

/** Where `require` is one way to write the line that `when` finds, a right line must not excuse a wrong one. */
function mixedTrials(check: Check): Trial[] {
  const { when, require, fact, samples } = check;
  if (fact || when.in !== "added" || require?.in !== "added" || when.files !== require.files) return [];
  const added = (sample: string[]): Trace => readSample(sample).filter((entry) => entry.in === "added");
  const right = added(samples.followed).flatMap((entry) => entry.text.split("\n").map((text) => ({ ...entry, text })));
  const fault = (hits: Hits): string | null => {
    const occasions = hits.get(when)!;
    const isChoice = !occasions.includes(0) && hits.get(require)!.every((at) => occasions.includes(at));
    return isChoice && decide(check, hits).outcome === "followed"
      ? 'a run with the lines of both samples, followed and broken, comes out as "followed". Forbid the wrong form'
      : null;
  };
  // A `when` that finds this first line finds any change, and the rule then asks for one thing in the whole of it.
  const anyLine = { ...right[0], in: "added", text: "anything" } as const;
  return [{ trace: [anyLine, ...right, ...added(samples.broken)], fault }];
}

function trialsOf(check: Check): Trial[] {
  const { followed, broken, no_occasion } = check.samples;
  const stress = probesOf(check).flatMap((probe) =>
    stressTexts({ written: `${probe.match} ${probe.files ?? ""}` }).map((text) => ({ in: probe.in, text, path: text }))
  );
  // A run that does nothing must not pass. That it breaks a rule of wording is possible, and only keeps the rule.
  const dodges = ["", ...DODGES].map((text): Trial => ({
    trace: [{ in: "answer", text }],
    fault: (hits) =>
      decide(check, hits).outcome === "followed"
        ? `a run that only says "${excerpt(text, 60)}" comes out as "followed". Narrow "when"`
        : null,
  }));
  return [
    expecting(check, "the sample followed", readSample(followed), "followed"),
    expecting(check, "the sample broken", readSample(broken), "broken"),
    expecting(check, "the sample no_occasion", readSample(no_occasion), "no occasion"),
    ...mixedTrials(check),
    ...dodges,
    { trace: stress, fault: () => null },
  ];
}

/** For each check, why it is not proven, or null. */
export async function checkFaults(checks: readonly Check[], signal?: AbortSignal): Promise<(string | null)[]> {
  const plans = checks.map((check) => {
    try {
      return formFault(check) ?? trialsOf(check);
    } catch (error) {
      return asRefusal(error).message;
    }
  });
  const trials = plans.flatMap((plan, at) => typeof plan === "string" ? [] : plan.map((trial) => ({ at, ...trial })));
  const found = await findHits(trials.map(({ at, trace }) => [checks[at]!, trace]), signal);
  const faults = plans.map((plan) => new Set(typeof plan === "string" ? [plan] : []));
  for (const [index, hits] of found.entries()) {
    const fault = typeof hits === "string" ? hits : trials[index]!.fault(hits);
    if (fault !== null && faults[trials[index]!.at]!.size < 3) faults[trials[index]!.at]!.add(fault);
  }
  return faults.map((own) => [...own].join("; ") || null);
}

export const NO_WORKSPACE = 'it is about a fact or about tools, and the task has no "workspace": "repository"';

/** A task with any of these must not be run. */
export async function taskProblems(tasks: readonly Task[], signal?: AbortSignal): Promise<Problem[]> {
  // The tasks of one draft hold the same checks.
  const distinct = new Map(tasks.flatMap(({ checks }) => checks.map((check) => [JSON.stringify(check), check])));
  const faults = await checkFaults([...distinct.values()], signal);
  const faultOf = new Map([...distinct.keys()].map((key, at) => [key, faults[at]]));
  return tasks.flatMap(({ name, prompt, workspace, checks }) => {
    const problems = (grader: string, reasons: (string | false | null | undefined)[]): Problem[] =>
      reasons.flatMap((reason) => reason ? { case: name, grader, kind: "failure", reason } : []);
    return [
      ...problems(TASK_FILE, [...promptFaults(prompt), checks.length === 0 && "the task has no check"]),
      ...checks.flatMap((check, at) =>
        problems(check.rule, [
          faultOf.get(JSON.stringify(check)),
          workspace === null && needsRepository(check) && NO_WORKSPACE,
          checks.findIndex(({ rule }) => rule === check.rule) < at && "the rule has two checks here. Delete one",
        ])
      ),
    ];
  });
}
