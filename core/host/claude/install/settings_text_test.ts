import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Refusal } from "../../../base/errors.ts";
import { commandFor, gatesOf, toMatcher } from "./handlers.ts";
import { fromMatcher } from "../../install/installer.ts";
import { placedIn, SettingsText } from "../../install/settings_text.ts";

const ours = (...names) => ({ type: "command", ...commandFor(names, true) });
const theirs = { type: "command", command: "./lint.sh" };

describe("SettingsText", () => {
  for (
    const original of [
      "{}",
      "{ }\n",
      '{"hooks":{ }}',
      '{\n  "hooks": {\n    "Stop": [\n    ],\n    "SessionEnd": []\n  }\n}',
      '\ufeff{\r\n\t"model" : "caf\\u00e9",\r\n\r\n\t"n": 1.50\r\n}\r\n\r\n',
      JSON.stringify({ hooks: { Stop: [{ hooks: [theirs] }, { hooks: [] }] }, env: {} }, null, 4),
    ]
  ) {
    it(`gives back ${JSON.stringify(original).slice(0, 60)}`, () => {
      const settings = new SettingsText(original, "settings.json", {}, { gatesOf });
      settings.set("Stop", { hooks: [ours("a")] });
      settings.set("PreToolUse", { matcher: "Bash", hooks: [ours("a")] });
      settings.set("Stop", { hooks: [ours("a", "b")] });
      const placed = Object.fromEntries(
        placedIn(settings.text, "", { gatesOf }).map(({ event, gates }) => [event, gates]),
      );
      assertEquals(placed, { Stop: ["a", "b"], PreToolUse: ["a"] });
      settings.set("Stop", null);
      settings.set("PreToolUse", null);
      assertEquals(settings.text, original);
    });
  }

  it("leaves one handler of ours, and not in a group with another's", () => {
    const Stop = [{ matcher: "x", hooks: [ours("a"), theirs] }, { hooks: [ours("b")] }];
    const settings = new SettingsText(JSON.stringify({ hooks: { Stop } }), "", {}, { gatesOf });
    settings.set("Stop", { hooks: [ours("a", "b")] });
    assertEquals(JSON.parse(settings.text).hooks.Stop, [{ matcher: "x", hooks: [theirs] }, {
      hooks: [ours("a", "b")],
    }]);
  });

  for (const text of ["[]", "null", '{"a":1,}', "// no\n{}", '{"hooks":[]}', '{"hooks":{"Stop":{}}}']) {
    it(`refuses ${JSON.stringify(text)}`, () =>
      void assertThrows(() => placedIn(text, "f", { gatesOf }), Refusal, "left as it is"));
  }
});

describe("handlers", () => {
  it("turn globs into an anchored matcher, and back", () => {
    for (const [only, matcher] of [[[], undefined], [["A", "B"], "A|B"], [["A", "mcp__*"], "^A$|^mcp__.*$"]]) {
      assertEquals([toMatcher(only), fromMatcher(matcher)], [matcher, only]);
    }
  });

  it("are not ours when a person wrote or extended them", () => {
    for (const handler of [{ command: "trimwrit gate a" }, ours("a", "| tee log"), theirs, null]) {
      assertEquals(gatesOf(handler), []);
    }
  });
});
