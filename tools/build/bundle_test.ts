import { assertEquals, assertMatch } from "@std/assert";
import { it } from "@std/testing/bdd";
import stringWidth from "string-width";
import { Sandbox } from "../testing/sandbox.ts";
import { bundle } from "./bundle.ts";

it("the bundle builds the pattern of emoji on first use, and gives the same widths", async () => {
  using box = new Sandbox({ "width.js": 'export { default } from "string-width";' });
  await bundle(box.path("width.js"), box.path("bundle"));
  assertMatch(box.read("bundle/width.js"), /RegExp\("[^"]*RGI_Emoji/);
  const { default: bundled } = await import(box.path("bundle/width.js"));
  const texts = ["a", "é", "日本", "👍🏽", "👨‍👩‍👧", "🇫🇷", "❤️", "1️⃣", "\u0600❤️"];
  assertEquals(texts.map((text) => bundled(text)), texts.map((text) => stringWidth(text)));
});
