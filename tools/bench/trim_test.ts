import { assert, assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { runsFor } from "../../core/measure/shared/estimate.ts";
import { means, SHARED_RUNS } from "./trim.ts";

it("the simulated file takes a number of calls that the estimate holds, and every call is counted", () => {
  const figures = means(SHARED_RUNS, 1, 4);
  const runs = runsFor(60);
  assert(runs.low < figures.calls && figures.calls < Math.min(runs.high, 320), `${figures.calls} calls`);
  assert(figures.found > 0.8 && figures.wrongDeletions < 1, JSON.stringify(figures));
  assertEquals(figures.calls, figures.drafts + figures.with + figures.without + figures.control + figures.confirm);
});
