import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { addConfinedProgram, NO_NAMESPACE } from "../testing/loopback.ts";
import { startGeminiMock, useGemini } from "../testing/mock_gemini.ts";
import { startOpenAiMock, useCodex } from "../testing/mock_openai.ts";
import { DUMMY_KEY } from "../testing/mock_server.ts";
import { Sandbox } from "../testing/sandbox.ts";

const CLIENTS = [
  ["codex exec --json -s workspace-write -", "AGENTS.md", startOpenAiMock, useCodex],
  ["gemini -m gemini-3.8-flash -o stream-json --approval-mode yolo", "GEMINI.md", startGeminiMock, useGemini],
];

describe("a real client and its mock", { skip: NO_NAMESPACE }, () => {
  for (const [line, file, start, use] of CLIENTS) {
    it(`${line} sends its rules, runs a command and answers`, async () => {
      using box = new Sandbox({ [file]: "Name every kettle.\n" });
      await using mock = await start([{ shell: "printf 'sum-%s\\n' 42 | tee out" }, "All done."]);
      use(box, mock);
      await box.git("init");
      const { code, stdout, stderr } = await box.exec(line.split(" "), { stdin: "Add them up." });
      assertEquals([code, mock.requests.length, mock.others], [0, 2, []], stdout + stderr);
      const [first, second] = mock.requests;
      assertStringIncludes(first.text, "Name every kettle.");
      assertStringIncludes(first.last, "Add them up.");
      assertEquals(first.credential, DUMMY_KEY);
      assert(first.model);
      assertStringIncludes(second.results[0].text, "sum-42");
      assertEquals(box.read("out"), "sum-42\n");
      assertStringIncludes(stdout, "All done.");
    });
  }

  it("has no network but loopback", async () => {
    using box = new Sandbox();
    await using mock = await startOpenAiMock();
    addConfinedProgram(box, mock, "links", [
      "env",
      "PATH=/usr/bin:/bin:/usr/sbin:/sbin",
      "ip",
      "-j",
      "link",
      "show",
      "up",
    ]);
    assertEquals(JSON.parse((await box.exec(["links"])).stdout).map(({ ifname }) => ifname), ["lo"]);
  });
});
