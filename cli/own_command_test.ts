import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { ownCommand, runnable, VERBS } from "../core/base/install/own_command.ts";
import { Sandbox } from "../tools/testing/sandbox.ts";
import { COMMANDS } from "./registry.ts";

describe("a command in a message", () => {
  it("is respelt for every command that there is, and nothing else is", () => {
    assertEquals(VERBS, [...new Set(["help", ...COMMANDS.map(({ name }) => name.split(" ")[0])])].sort());
    for (const { name } of COMMANDS) assertEquals(runnable(`Run trimwrit ${name}.`, () => "$&"), `Run $& ${name}.`);
    for (const text of ["trimwrit gate: crash", "trimwrit work-gate: no", "npx trimwrit log", "/a/trimwrit log"]) {
      assertEquals(runnable(text, () => "X"), text);
    }
  });

  it("fits the kind of install", () => {
    using box = new Sandbox({ "bin/trimwrit": "", "_npx/1/node_modules/.bin/trimwrit": "" });
    const passing = box.path("_npx/1/node_modules/.bin");
    for (
      const [program, command] of [
        ["/h/.npm/_npx/1/node_modules/p/trimwrit", "npx trimwrit"],
        ["/h/.cache/pnpm/dlx/1/node_modules/p/trimwrit", "pnpm dlx trimwrit"],
        ["/tmp/bunx-1-trimwrit@latest/node_modules/p/trimwrit", "bunx trimwrit"],
        ["/my home/plugins/cache/t/bin/trimwrit", "'/my home/plugins/cache/t/bin/trimwrit'"],
      ]
    ) {
      assertEquals(ownCommand(program, passing), command);
      assertEquals(ownCommand(program, `${passing}:${box.path("bin")}`), "trimwrit");
    }
  });
});
