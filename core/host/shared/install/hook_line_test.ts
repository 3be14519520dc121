import { assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../../tools/testing/sandbox.ts";
import { attempt } from "../../../base/errors.ts";
import { HINT_LINE, portableLine, portableWords } from "./hook_line.ts";

const LINE = portableLine(["--host", "codex", "a-gate"], 1);
const PAYLOAD = '{"prompt":"l\'été 😀"}\n';
const SHELLS = [["sh", "-c"], ["bash", "-c"], ["pwsh", "-NoProfile", "-Command"]];

describe("a committed line", () => {
  for (const shell of SHELLS) {
    const folders = Deno.env.get("PATH").split(":").filter((dir) => attempt(() => Deno.statSync(`${dir}/${shell[0]}`)));
    const skip = folders.length === 0;
    it(`in ${shell[0]} runs the launcher, else the PATH's trimwrit, else only hints`, { skip }, async () => {
      using box = new Sandbox();
      const program = `${folders[0]}/${shell[0]}`;
      Object.assign(box.env, { POWERSHELL_TELEMETRY_OPTOUT: "1", DOTNET_ROOT: Deno.env.get("DOTNET_ROOT") ?? "" });
      box.env.PATH = `${box.path("my bin")}:${box.env.PATH}`;
      const run = async (line) => {
        const { code, stdout, stderr } = await box.exec([program, ...shell.slice(1), line], { stdin: PAYLOAD });
        return [code, stdout + stderr];
      };
      const place = (path, script) => {
        box.write({ [path]: `#!/bin/sh\n${script}\n` });
        Deno.chmodSync(box.path(path), 0o755);
      };
      assertEquals(await run(LINE), [0, ""]);
      const [code, hint] = await run(HINT_LINE);
      assertEquals(code, 0);
      assertMatch(JSON.parse(hint).systemMessage, /gates are off/);

      place("my bin/trimwrit", "exit 2");
      assertEquals(await run(LINE), [1, ""]);
      place("~/.trimwrit/bin/trimwrit", 'echo "$*"; cat');
      assertEquals(await run(LINE), [0, `gate --host codex a-gate\n${PAYLOAD}`]);
      assertEquals(await run(HINT_LINE), [0, ""]);
    });
  }

  it("is known again only as it was written", () => {
    assertEquals(portableWords(LINE), ["--host", "codex", "a-gate"]);
    for (const line of [`exit 0; ${LINE}`, LINE.replace("a-gate", "b-gate"), HINT_LINE]) {
      assertEquals(portableWords(line), null);
    }
  });
});
