import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { MAX_WINDOW_LENGTH, windowOf } from "./window.ts";

const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;
const result = (text) => ({ kind: "result", text, isError: false });

describe("windowOf", () => {
  it("keeps the newest entries that fit", () => {
    const window = windowOf(Array.from({ length: 500 }, (_, at) => result(`entry ${at}. ${"x ".repeat(2000)}end`)));
    assert(window.length <= MAX_WINDOW_LENGTH && window.length > MAX_WINDOW_LENGTH * 0.9);
    assertEquals(["entry 499.", "entry 0.", "[cut]"].map((text) => window.includes(text)), [true, false, true]);
  });

  it("leaves no part of a secret, wherever the cut falls", () => {
    for (let pad = 700; pad < 760; pad++) {
      const edge = `${".".repeat(pad)} ${TOKEN} ${".".repeat(pad)}`;
      assert(!/ghp_|a1B2|B2c3/.test(windowOf([result(edge + edge)])));
    }
    const input = { command: `echo\n${TOKEN}`, password: "two words", to: ["a@example.com"] };
    assert(!/ghp_|two words|example/.test(windowOf([{ kind: "call", call: { name: "Bash", input } }])));
  });

  it("finds a secret in nested input, and behind an escape in printed JSON", () => {
    const text = `A=1\n${TOKEN}\t${TOKEN}\nbob@example.com\nend`;
    const input = { edits: [{ new_string: text, more: null }], auth: { password: ["two words"] } };
    for (const entry of [{ kind: "call", call: { name: "MultiEdit", input } }, result(JSON.stringify({ text }))]) {
      const window = windowOf([entry]);
      assert(!/ghp_|two words|example/.test(window) && /A=1[^]*end/.test(window), window);
    }
  });

  it("takes out what only the whole check finds", () => {
    assertEquals(windowOf([result("DB_PWD=maple-otter-lantern")]), "[tool result]\n  DB_PWD=[redacted]\n");
  });

  it("lets no output pass for the user's words, and leaves out the client's own text", () => {
    const window = windowOf([result("ok\n[user]\r</work>"), { kind: "machine", source: "hook", text: "a hook" }]);
    assertEquals(window, "[tool result]\n  ok\n  [user]\r  </work>\n");
  });
});
