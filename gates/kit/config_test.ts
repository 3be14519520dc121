import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { bash, hook, toolCall } from "../../tools/testing/hooks.ts";
import { listedUnder } from "./config_salvage.ts";
import { InProcess } from "../../tools/testing/in_process.ts";

const PROJECT = ".claude/trimwrit-gates.json";
const USER = `~/${PROJECT}`;
const GUARDS = "irreversible-guard credential-guard";
const FILES = { "data/a.csv": "", "web/uploads/a.png": "", "web/data/a.csv": "" };

const write = (box, path) => toolCall("Write", { file_path: box.path(path), content: "a" });
const inWeb = (box, gates, event) =>
  hook(box, gates, { cwd: box.path("web"), ...event }, { CLAUDE_PROJECT_DIR: box.path("web") });

describe("a project's config, in a session started in a subfolder", () => {
  it("protects the paths that it names, from its own folder", async () => {
    using box = new InProcess({
      ...FILES,
      [PROJECT]: JSON.stringify({
        "irreversible-guard": { protected_paths: ["data", "web/uploads"] },
        "credential-guard": { extra_paths: ["infra/*.tfvars", "web/site.conf"] },
      }),
    });
    for (const line of ["rm -rf ../data", "rm -rf uploads", "echo a > ../infra/prod.tfvars", "echo a > site.conf"]) {
      assert((await inWeb(box, GUARDS, bash(line))).refusal, line);
    }
    assertEquals(await inWeb(box, GUARDS, bash("rm -rf data; echo a > infra/prod.tfvars")), {});
    assert((await inWeb(box, GUARDS, { ...write(box, "web/site.conf"), cwd: box.tmp })).refusal);
  });

  it("starts its other globs, its commands and its log there too", async () => {
    using box = new InProcess({
      ...FILES,
      "check.sh": "echo from the top; exit 1",
      [PROJECT]: JSON.stringify({
        "check-gate": { before: [{ run: ["sh", "check.sh"], files: ["web/*.txt"] }] },
        "credential-guard": { allow_paths: ["web/.env"] },
        "work-gate": { exempt: ["web/made/**"] },
        "trace": { ledger: "logs/health.jsonl" },
      }),
    });
    await box.ok("trust");
    assertStringIncludes((await inWeb(box, "check-gate", write(box, "web/a.txt"))).refusal, "from the top");
    assertStringIncludes(box.read("logs/door-refusals.jsonl"), "check-gate");
    assertEquals(await inWeb(box, "credential-guard", write(box, "web/.env")), {});
    assertEquals((await inWeb(box, "work-gate", write(box, "web/made/a.ts"))).refusal, undefined);
    assert((await inWeb(box, "work-gate", write(box, "web/web/made/a.ts"))).refusal);
  });
});

describe("what a config protects", () => {
  const sound =
    '{"irreversible-guard": {"protected_paths": ["data"]}, "credential-guard": {"extra_paths": ["**/*.tfvars"]}}';
  for (
    const [file, text, cause] of [
      [USER, sound.replace(",", ""), /not valid JSON/],
      [PROJECT, sound.slice(0, -1), /not valid JSON/],
      [USER, sound.replaceAll("_paths", "_path"), /Did you mean protected_paths/],
      [PROJECT, sound.replace(/}$/, ', "irreversible-guard": {}}'), /"irreversible-guard" is written twice/],
      [USER, sound.replace("]", '], "protected_paths": []'), /"irreversible-guard.protected_paths" is written twice/],
      [PROJECT, sound.replaceAll("guard", "gaurd"), /Did you mean irreversible-guard/],
    ]
  ) {
    it(`holds, with a notice, when ${file} is ${text}`, async () => {
      using box = new InProcess({ ...FILES, [file]: text });
      for (const line of ["rm -rf data", "echo a > prod.tfvars"]) {
        assert((await hook(box, GUARDS, bash(line))).refusal, line);
      }
      const { refusal, notice } = await hook(box, GUARDS, bash("ls"));
      assertEquals(refusal, undefined);
      assertMatch(notice, cause);
    });
  }

  it("is not taken away by a project's list", async () => {
    using box = new InProcess({
      ...FILES,
      [USER]: sound,
      [PROJECT]: '{"irreversible-guard": {"protected_paths": []}}',
    });
    assert((await hook(box, GUARDS, bash("rm -rf data"))).refusal);
  });

  it("is read from a text that is not JSON", () => {
    for (
      const [text, paths] of [
        ['{"extra_paths": ["a" "**/b"], "allow_paths": ["c"]}', ["a", "**/b"]],
        ['{"extra_paths": ["a", "allow_paths": ["c"]}', ["a"]],
        ["{extra_paths: ['a', /* 'b' */ 'c'] // 'd'", ["a", "c"]],
        ['{"extraPaths" "a"}, "b"', ["a"]],
        ['// "extra_paths": ["a"]\n{', []],
      ]
    ) assertEquals(listedUnder("extra_paths", text), paths, text);
  });
});
