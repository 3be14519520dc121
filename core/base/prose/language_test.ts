import { assertEquals } from "@std/assert";
import { isEnglishOrFrench } from "./language.ts";

Deno.test("isReadable tells English and French from sentences that borrow their words", () => {
  const own = [
    "Restart nginx.",
    "Relance le serveur.",
    "Add the 日本語 locale to the menu.",
    "Run it on the El Paso host.",
  ];
  const other = [
    "あとで restart します。",
    "Сделай push",
    "Execute o comando.",
    "Configure el proxy.",
    "Start ist um acht.",
  ];
  assertEquals([...own, ...other].filter(isEnglishOrFrench), own);
});
