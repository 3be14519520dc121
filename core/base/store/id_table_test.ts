import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { IdTable } from "./id_table.ts";

it("IdTable tells 100,000 near ids apart, and keeps their values as it grows", () => {
  const table = new IdTable();
  const ids = Array.from({ length: 100_000 }, (_, index) => index.toString(16).padStart(16, "0"));
  assertEquals(ids.filter((id, index) => !table.set(id, index)), []);
  assertEquals(ids.filter((id, index) => table.get(id) !== index), []);
  assertEquals([table.set(ids[5], 9), table.get(ids[5]), table.get("other")], [false, 9, undefined]);
});
