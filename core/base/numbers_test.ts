import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { chance, dollars, signed, twoPlaces } from "./numbers.ts";

it("an exact tie is rounded away from zero", () => {
  assertEquals([0.125, 0.375, 0.625, 0.875, 2 / 3, 1, null].map(twoPlaces), [
    "0.13",
    "0.38",
    "0.63",
    "0.88",
    "0.67",
    "1.00",
    "?",
  ]);
  assertEquals([-0.125, 0, 0.5, null].map(signed), ["-0.13", "+0.00", "+0.50", "?"]);
});

it("a chance is never rounded up to a line", () => {
  assertEquals([0.98999, 0.99, 0.49999999999999].map(chance), ["0.989", "0.990", "0.500"]);
});

it("a small cost does not read as nothing", () => {
  assertEquals([0, 0.0016, 1.234].map(dollars), ["$0.00", "$0.0016", "$1.23"]);
});
