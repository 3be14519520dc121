import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { measureImpact } from "./impact.ts";

const listed = (fields = {}) => ({
  name: "M0001",
  store: "private",
  since: "2026-03-01T09:30:00-0500",
  ...{ status: "live", origin: "mined", scope: "global", at: "2026-01-01T09:30:00-0500", details: {} },
  ...fields,
});
const side = (at, [candidates, prompts], project) =>
  Array.from({ length: prompts }, (_, index) => ({ at, project, candidate: index < candidates }));
const history = (before, after, project = "/src/app/.git") => [
  ...side("2026-03-01T14:29:00Z", before, project),
  ...side("2026-03-01T14:31:00Z", after, project),
];
const verdicts = (rule, tallies) => measureImpact([rule], tallies).map(({ verdict }) => verdict);

describe("measureImpact", () => {
  for (
    const [before, after, verdict] of [
      [[49, 49], [0, 500], "no conclusion"],
      [[500, 500], [0, 49], "no conclusion"],
      [[25, 50], [5, 50], "fewer corrections"],
      [[5, 50], [25, 50], "more corrections"],
      [[10, 50], [7, 50], "no clear change"],
      [[2000, 10000], [1700, 10000], "no clear change"],
    ]
  ) it(`${before} to ${after}: ${verdict}`, () => assertEquals(verdicts(listed(), history(before, after)), [verdict]));

  const two = [...history([30, 30], [0, 30]), ...history([30, 30], [0, 30], "/old/app/.git")];
  it("never pools projects", () => assertEquals(verdicts(listed(), two), ["no conclusion", "no conclusion"]));

  it("keeps a project rule to its project, and leaves out rules with no start", () => {
    const own = listed({ scope: "project", details: { project: "/old/app/.git" } });
    assertEquals(measureImpact([own], two).map(({ project }) => project), ["/old/app/.git"]);
    assertEquals(measureImpact([listed({ status: "proposed" }), listed({ origin: "adopted" })], two), []);
  });
});
