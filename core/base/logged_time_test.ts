import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { parseTime } from "./logged_time.ts";

const TIME = Date.UTC(2026, 2, 1, 14, 30);

describe("parseTime", () => {
  it("reads one time in every ordinary spelling", () => {
    const spellings = [
      ...["2026-03-01T14:30:00Z", "2026-03-01t14:30:00.000000z", "2026-03-01 14:30", "2026/3/1 14:30:00 UTC"],
      ...["2026-03-01T09:30:00-0500", "2026-03-01 20:00:00 +05:30", "2026-03-02T00:30:00+10", " 2026-03-01T14:30 "],
      ...["Sun, 01 Mar 2026 09:30:00 -0500", "March 1, 2026 2:30 PM", "1 Mar 2026 14:30 GMT"],
      ...[TIME, TIME / 1000, `${TIME / 1000}`],
    ];
    for (const spelling of spellings) assertEquals(parseTime(spelling), TIME, `${spelling}`);
    assertEquals(parseTime("2026-03-01"), Date.UTC(2026, 2, 1));
  });

  it("guesses at nothing", () => {
    for (const value of ["01/02/2026", "2026-02-30", "2026-03-01T25:00", "soon", "March 1", "", 7, 1e300, null, {}]) {
      assertEquals(parseTime(value), null, `${value}`);
    }
  });
});
