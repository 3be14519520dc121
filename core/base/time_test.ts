import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { runProcess } from "./process/spawn.ts";

const SCRIPT = `
  import { localDate, localStamp, utcStamp } from "${import.meta.resolve("./time.ts")}";
  const time = new Date("2026-03-01T02:04:05.678Z");
  console.log(localDate(time), localStamp(time), utcStamp(time));`;

const ZONES = {
  "UTC": "2026-03-01 2026-03-01T02:04:05+0000",
  "Asia/Kathmandu": "2026-03-01 2026-03-01T07:49:05+0545",
  "America/St_Johns": "2026-02-28 2026-02-28T22:34:05-0330",
};

describe("time stamps", () => {
  for (const [TZ, local] of Object.entries(ZONES)) {
    it(`in ${TZ}`, async () => {
      const env = { ...Deno.env.toObject(), TZ };
      const { stdout } = await runProcess([Deno.execPath(), "eval", "--no-config", SCRIPT], { env });
      assertEquals(stdout, `${local} 2026-03-01T02:04:05Z\n`);
    });
  }
});
