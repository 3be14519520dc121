import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { statOf } from "../../../core/base/store/paths.ts";
import { InProcess } from "../../../tools/testing/in_process.ts";

const [USER, PROJECT, RECORD] = ["~/.claude/settings.json", ".claude/settings.json", "~/.trimwrit/installed.json"];
const recorded = (box) => JSON.parse(box.read(RECORD)).installed;

describe("uninstall --all", () => {
  it("gives each file back, also one that the record lacks", async () => {
    using box = new InProcess({ [USER]: '{ "model": "a" }\n', [PROJECT]: "{}\n" });
    await box.ok("install", "no-em-dash", "--scope", "project");
    Deno.removeSync(box.path(RECORD));
    await box.ok("install", "loop-breaker");
    await box.ok("install", "egress-guard", "--scope", "local");
    const { removals } = JSON.parse(await box.ok("uninstall", "--all", "--json"));
    assertEquals(removals.map(({ removed }) => removed), [["loop-breaker"], ["egress-guard"], ["no-em-dash"]]);
    assertEquals([box.read(USER), statOf(box.path(".claude/settings.local.json"))], ['{ "model": "a" }\n', null]);
    assertEquals(recorded(box), []);
  });

  it("leaves a committed file, unless its scope is named", async () => {
    using box = new InProcess();
    await box.ok("install", "no-em-dash", "--scope", "project");
    await box.git("init", "-q");
    await box.git("add", PROJECT);
    await box.ok("uninstall", "--all");
    assertStringIncludes(box.read(PROJECT), "no-em-dash");
    assertMatch(await box.ok("uninstall", "--all", "--scope", "project"), /^removed from .*no-em-dash/);
  });

  it("goes on past another host's file that is not UTF-8", async () => {
    using box = new InProcess({ ".gemini/settings.json": "" });
    Deno.writeFileSync(box.path(".gemini/settings.json"), Uint8Array.of(0xff, 0xfe, 0x7b, 0, 0x7d, 0));
    await box.ok("install", "no-em-dash");
    const { code, stderr } = await box.exec([...box.program, "uninstall", "--all"]);
    assertStringIncludes(stderr, "settings.json is not UTF-8");
    assertEquals([code, recorded(box), statOf(box.path(USER))], [2, [], null]);
  });

  it("goes on past what a newer version installed", async () => {
    const installed = [{ kind: "later", place: "somewhere", details: {} }];
    using box = new InProcess({ [RECORD]: JSON.stringify({ version: 1, installed }) });
    await box.ok("install", "no-em-dash");
    const { code, stderr } = await box.exec([...box.program, "uninstall", "--all"]);
    assertStringIncludes(stderr, "a newer trimwrit installed somewhere (later)");
    assertEquals([code, recorded(box), statOf(box.path(USER))], [2, installed, null]);
  });
});
