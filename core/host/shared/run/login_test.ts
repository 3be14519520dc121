import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { gatewayAt } from "./login.ts";

it("names a gateway by its host alone, and none where a URL has no host", () => {
  const urls = ["https://ada:secret@llm.example.com/v1?key=1", "localhost:4000", "", undefined];
  assertEquals(urls.map(gatewayAt), ["the gateway llm.example.com", null, null, null]);
});
