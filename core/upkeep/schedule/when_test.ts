import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Refusal } from "../../base/errors.ts";
import { clockTime, parseWhen } from "./when.ts";

describe("parseWhen", () => {
  it("reads days and times as people type them", () => {
    for (
      const [day, time, index, clock] of [
        ["MON", "09:00", 1, "09:00"],
        [" Sundays", "0:05", 0, "00:05"],
        ["tues", "9pm", 2, "21:00"],
        ["th", "12:30 AM", 4, "00:30"],
        ["sat", "12pm", 6, "12:00"],
        ["Friday", "18h45", 5, "18:45"],
      ]
    ) {
      const when = parseWhen(day, time);
      assertEquals([when.day, clockTime(when)], [index, clock]);
    }
  });

  it("refuses the rest", () => {
    for (const day of ["", "t", "1", "*", "mon,tue"]) assertThrows(() => parseWhen(day, "9:00"), Refusal, "--day");
    for (const time of ["", "24:00", "9:60", "9:5", "13pm", "0am", "9:00\n*"]) {
      assertThrows(() => parseWhen("mon", time), Refusal, "--time");
    }
  });
});
