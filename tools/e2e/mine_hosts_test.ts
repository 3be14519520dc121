import { assertEquals } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { succeeds } from "../../core/base/process/quick.ts";
import { NO_NAMESPACE } from "../testing/loopback.ts";
import { startGeminiMock, useGemini } from "../testing/mock_gemini.ts";
import { startOpenAiMock, useCodex } from "../testing/mock_openai.ts";
import { Sandbox } from "../testing/sandbox.ts";

const CORRECTION = "No, never use tabs here. Use spaces instead.";
const CLIENTS = [{
  start: startOpenAiMock,
  use: (box, mock) => useCodex(box, mock, `projects.${JSON.stringify(box.dir)}.trust_level="trusted"`),
  terminal: "codex --no-daemon 'Indent the file'",
  headless: "codex exec resume --last -",
}, {
  start: startGeminiMock,
  use: useGemini,
  terminal: "gemini -m gemini-3.8-flash -i 'Indent the file'",
  headless: "gemini -m gemini-3.8-flash --resume latest",
}];

describe("mine scan", { skip: NO_NAMESPACE || !succeeds(["tmux", "-V"]) }, () => {
  for (const { start, use, terminal, headless } of CLIENTS) {
    it(`finds a correction typed in ${terminal.split(" ")[0]}, and none that a script sent`, async () => {
      using box = new Sandbox();
      await using mock = await start(["First answer.", "Second answer.", "Third answer."]);
      use(box, mock);
      await box.git("init");
      const tmux = (...words) => box.exec(["tmux", "-S", join(box.base, "s"), "-f", "/dev/null", ...words]);
      async function shows(words) {
        for (let tries = 0;; tries++) {
          const { stdout } = await tmux("capture-pane", "-p");
          await new Promise((wake) => setTimeout(wake, 300));
          if (stdout.includes(words)) return;
          if (tries === 130) throw new Error(`"${words}" is not on the screen:\n${stdout}`);
        }
      }
      try {
        await tmux("new-session", "-d", "-x", "160", "-y", "50", "sh", "-c", terminal);
        await shows("First answer.");
        await tmux("send-keys", "-l", CORRECTION);
        await shows(CORRECTION);
        await tmux("send-keys", "Enter");
        await shows("Second answer.");
      } finally {
        await tmux("kill-server");
      }
      const resumed = await box.exec(headless.split(" "), { stdin: "No, that is wrong. Never use semicolons." });
      assertEquals(resumed.stdout.trim(), "Third answer.", resumed.stderr);
      const scan = await box.exec([...box.program, "mine", "scan", "--json"]);
      const { prompts, candidates } = JSON.parse(scan.stdout);
      assertEquals([prompts, candidates, scan.stderr], [2, 1, ""]);
      assertEquals(JSON.parse(box.read("~/.trimwrit/remarks.jsonl")).text, CORRECTION);
    });
  }
});
