import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Refusal } from "../../../base/errors.ts";
import { commandFor, gatesOf, toMatcher } from "./handlers.ts";
import { handlersIn, switchesIn, withHooks } from "./installer.ts";

const ours = (...names) => ({ type: "command", ...commandFor(names, true) });
const theirs = { type: "command", command: "./lint.sh" };

const hook = (event, gates, only = []) => ({ event, gates, only, timeoutSeconds: 0 });

describe("our hooks in a settings file", () => {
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
      const notes = {};
      const set = (text, ...hooks) => withHooks(text, "settings.json", hooks, true, notes);
      const bash = hook("PreToolUse", ["a"], ["Bash"]);
      const text = set(
        set(set(original, hook("Stop", ["a"])), hook("Stop", ["a"]), bash),
        hook("Stop", ["a", "b"]),
        bash,
      );
      const found = Object.fromEntries(handlersIn(text, "").map(({ event, gates }) => [event, gates]));
      assertEquals(found, { Stop: ["a", "b"], PreToolUse: ["a"] });
      assertEquals(set(set(text, bash)), original);
    });
  }

  it("leaves one handler of ours, and not in a group with another's", () => {
    const Stop = [{ matcher: "x", hooks: [ours("a"), theirs] }, { hooks: [ours("b")] }];
    const text = withHooks(JSON.stringify({ hooks: { Stop } }), "", [hook("Stop", ["a", "b"])], true, {});
    assertEquals(JSON.parse(text).hooks.Stop, [{ matcher: "x", hooks: [theirs] }, {
      hooks: [ours("a", "b")],
    }]);
  });

  it("finds ours beside a key that the schema passes over", () => {
    const text = JSON.stringify({ hooks: { constructor: 1, Stop: [{ hooks: [ours("a")] }] } });
    assertEquals(switchesIn(text, "settings.json").on, ["a at Stop"]);
  });

  for (const text of ["[]", "null", '{"a":1,}', "// no\n{}", '{"hooks":[]}', '{"hooks":{"Stop":{}}}']) {
    it(`refuses ${JSON.stringify(text)}`, () =>
      void assertThrows(() => handlersIn(text, "f"), Refusal, "left as it is"));
  }
});

describe("handlers", () => {
  it("turn globs into an anchored matcher, and back", () => {
    for (const [only, matcher] of [[[], undefined], [["A", "B"], "A|B"], [["A", "mcp__*"], "^A$|^mcp__.*$"]]) {
      assertEquals([
        toMatcher(only),
        handlersIn(withHooks("{}", "", [hook("Stop", ["a"], only)], true, {}), "")[0].only,
      ], [matcher, only]);
    }
  });

  it("are not ours when a person wrote or extended them", () => {
    for (const handler of [{ command: "trimwrit gate a" }, ours("a", "| tee log"), theirs, null]) {
      assertEquals(gatesOf(handler), []);
    }
  });
});
