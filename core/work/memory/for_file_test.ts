import { assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { inState, repository } from "../../../tools/testing/decisions.ts";
import { projectOf } from "../../base/git/project.ts";
import { learnCompanions } from "./decisions/companions.ts";
import { fileMemory } from "./for_file.ts";
import { openQuestion, settleQuestion } from "./question_edits.ts";
import { questionsPath } from "./questions.ts";

describe("fileMemory", () => {
  it("has the companions and the open questions of each file, and outlasts damaged questions", async () => {
    using box = await repository();
    const project = projectOf(box.dir);
    await inState(box, async () => {
      learnCompanions(project, Array(3).fill(["src/a.ts", "b.ts"].map((path) => ({ path, type: "modify" }))));
      for (const [text, path] of [["Why?", "src"], ["When?", "src"], ["Who?", "src2"]]) {
        openQuestion(project, text, [path]);
      }
      settleQuestion(project, "Q2", "closed", "");
      const paths = [box.path("src/a.ts"), "c.ts"];
      const history = [{ id: "companions:src/a.ts", text: "src/a.ts usually changes with b.ts (3 of 3 commits)" }];
      assertEquals(await fileMemory(project, paths), {
        history,
        questions: [{ id: "Q1", text: "Q1: Why?" }],
        notices: [],
      });

      Deno.writeTextFileSync(questionsPath(project), "{");
      const damaged = await fileMemory(project, paths);
      assertEquals([damaged.history, damaged.questions, damaged.notices.length], [history, [], 1]);
      assertMatch(damaged.notices[0], /is not a list of questions/);
    });
  });
});
