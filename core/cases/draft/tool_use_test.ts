import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { proofOfInert } from "../../measure/prune/proof.ts";
import { toolUsesIn } from "./tool_use.ts";

const lines = (text) => text.trim().split(/\n\s*/);

describe("toolUsesIn", () => {
  it("finds orders about files, commands and tools", () => {
    const missed = lines(`
      - Never edit \`state.json\` by hand; use the CLI.
      - Do not edit generated files.
      **Don’t** touch vendor/.
      Files in dist/ must not be modified.
      Leave the lock file alone.
      Update CHANGELOG.md with each change.
      1. Run the tests before you finish.
      After a change of flags, run \`make docs\`.
      Read docs/style.md first.
      Prefer the Grep tool to find.
      Generierte Dateien nicht bearbeiten.
      Führe die Tests aus.
      Ne modifiez pas les fichiers générés.
      No edites los archivos generados.
      Не редактируйте сгенерированные файлы.
      不要编辑生成的文件。
      コミット前にテストを実行する。
      생성된 파일을 수정하지 마세요.`).filter((text) => toolUsesIn(text).length === 0);
    assertEquals(missed, []);
    assertEquals(toolUsesIn("- `dist/`", ["Do not edit"]), ["edits"]);
  });

  it("passes over facts and rules of wording", () => {
    const found = lines(`
      - This project uses pnpm as its package manager.
      The tests run nightly.
      Commit messages are in the imperative.
      Put every code sample in a fenced Markdown block, so that it is easy to read and to copy.
      Give no time estimates.
      Antworte auf Deutsch.`).filter((text) => toolUsesIn(text).length > 0);
    assertEquals(found, []);
  });

  it("keeps an integrated rule, whatever runs are stored", () => {
    using box = new Sandbox();
    const placed = {
      rule: { origin: "integrated", target: "CLAUDE.md", details: {} },
      file: { path: box.path("CLAUDE.md") },
      block: { text: "Do not edit generated files." },
    };
    assertEquals(`${proofOfInert(placed, [], {})}`.split(":")[0], "it needs the repository");
  });
});
