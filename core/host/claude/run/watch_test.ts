import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Watch } from "./watch.ts";

describe("Watch", () => {
  it("gives a command with paths from the project's folder, and the size of its result", () => {
    const watch = new Watch("Go.", { mode: "sandboxed", top: "/copy", cwd: "/copy/app" });
    const see = (block) => watch.see({ message: { content: [block] } });
    see({ type: "tool_use", id: "a", name: "Bash", input: { command: "cd /copy/app && tee /copy/app/state.json" } });
    see({ type: "tool_result", tool_use_id: "a", content: "x".repeat(233) });
    const [{ call, resultTokens }] = watch.work({ spend: { modelUsage: {} } }).actions;
    assertEquals([call.line, resultTokens], ["cd . && tee ./state.json", 100]);
  });
});
