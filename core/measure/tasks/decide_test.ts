import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { rulesToDraft, scriptedCheck, scriptedTasks } from "../../../tools/testing/task_drafts.ts";
import { readText } from "../../base/store/files.ts";
import { openRoot } from "../../base/store/root.ts";
import { host } from "../../host/registry.ts";
import { removeRules } from "../../rules/remove/removal.ts";
import { adaptivePlan } from "../adaptive_plan.ts";
import { DEFAULT_LIMITS } from "../plan.ts";
import { sessionOf } from "../testdata/session.ts";
import { Trimmer } from "../trim/trimmer.ts";

const [ALPHA, BETA] = ["- Our formatter of choice is alpha.\n", "- The bundler here goes by beta.\n"];
const CONDITIONS = { ablate: "rule", model: "m", judgeModel: "j", threshold: 1, isolated: true, sandboxNote: false };

it("lets a hidden AGENTS.md stand in for no rule, be it removed for a run or deleted earlier", async () => {
  using box = new Sandbox({ "CLAUDE.md": ALPHA + BETA, "AGENTS.md": ALPHA + BETA });
  using _home = shareHome(box);
  await box.git("init", "-q");
  const [root, { signal }] = [openRoot(box.dir), new AbortController()];
  const free = { failure: null, costUsd: 0, modelUsage: {} };
  const client = {
    preflight: () => Promise.resolve(null),
    ask({ prompt }) {
      const checkOf = ({ text }) =>
        scriptedCheck("commands", `use ${/(\w+)\./.exec(text)[1]}`, `skip ${/(\w+)\./.exec(text)[1]}`);
      return Promise.resolve({ ...free, text: JSON.stringify(scriptedTasks(rulesToDraft(prompt), checkOf)) });
    },
    // It reads both files. It needs no word of beta, and either rule makes it use alpha.
    run({ copy }) {
      const read = ["CLAUDE.md", "AGENTS.md"].map((name) => readText(`${copy.cwd}/${name}`)).join("");
      const uses = { alpha: /alpha|beta/.test(read), beta: true };
      const actions = Object.entries(uses).map(([word, does]) => ({
        call: host.tools.call("Bash", {
          command: `${does && !read.includes(`skip ${word}`) ? "use" : "skip"} ${word}`,
        }),
      }));
      return Promise.resolve({ ...free, answer: { text: "Done.", toolCalls: [], work: { actions } } });
    },
  };
  async function trim(only) {
    const plan = adaptivePlan(DEFAULT_LIMITS);
    const trimmer = await Trimmer.open({ root, files: ["CLAUDE.md"], only, conditions: CONDITIONS, plan }, signal);
    using session = sessionOf(trimmer.history, client, { budget: 200 });
    await trimmer.tasks.prepare(session.options.workspace);
    await trimmer.work(session);
    removeRules(root, trimmer.review().removals);
    return trimmer.statuses().map(({ unit }) => unit.id);
  }
  const [alpha] = await trim(["none"]);
  await trim([alpha]);
  assertEquals(box.read("CLAUDE.md"), BETA);
  await trim([]);
  assertEquals([box.read("CLAUDE.md"), box.read("AGENTS.md")], [BETA, ALPHA + BETA]);
});
