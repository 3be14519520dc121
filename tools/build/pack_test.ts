import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Refusal } from "../../core/base/errors.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { asFunctionBody, pack } from "./pack.ts";

const AsyncFunction = (async () => {}).constructor;

describe("a chunk as a function", () => {
  const cases = [
    ["renamed and plain imports", 'import{a as x,b}from"./one.js";var y=x+b;export{y as default,b};\n', {
      default: 3,
      b: 2,
    }],
    ["an import for its effects", 'import"./one.js";var $=1;export{$ as a};', { a: 1 }],
    ["a lazy import", 'var{b:t}=await import("./one.js");export{t};', { t: 2 }],
    [
      "a built-in module after other code",
      'var t="61";import{Buffer as e}from"node:buffer";var n=`${e.from(t,"hex")}`;export{n};',
      { n: "a" },
    ],
    ["the default of a built-in module", 'import p from"node:path";var n=p.extname("a.b");export{n};', { n: ".b" }],
    ["import.meta", "var t=import.meta.url;export{t as url};", { url: "file:///loader.js" }],
    ["a licence at the end", "var t=1;export{t};\n/*! MIT */\n", { t: 1 }],
    ["text that looks like code", `var t='import"other";export{x};';export{t};`, { t: 'import"other";export{x};' }],
    ["strict mode", "var t=function(){return this}();export{t};", { t: undefined }],
  ];
  for (const [name, source, exports] of cases) {
    it(`keeps ${name}`, async () => {
      const run = AsyncFunction("$load", "$meta", asFunctionBody(source, ["main.js", "one.js"]));
      const load = (index) => Promise.resolve([undefined, { a: 1, b: 2 }][index]);
      assertEquals(await run(load, { url: "file:///loader.js" }), exports);
    });
  }
});

describe("pack", () => {
  it("refuses a form of import that it does not know", () => {
    using box = new Sandbox({ "bundle/main.js": 'import*as t from"./one.js";', "bundle/one.js": "", "deno": "" });
    assertThrows(() => pack(box.path("bundle/main.js"), box.path("deno"), box.dir), Refusal, "the chunk main.js");
  });
});
