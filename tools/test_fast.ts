// `deno task test:fast [flags of deno test]`: the tests that need no build and no client.
import { runDeno, runTask } from "./task.ts";
import { writeGroups } from "./test_groups.ts";

await runTask(async () => {
  const scratch = Deno.makeTempDirSync({ prefix: "trimwrit-tests-" });
  try {
    const flags = ["--allow-all", "--no-check", "--parallel", "--reporter=dot", ...Deno.args];
    return await runDeno(["test", ...flags, ...writeGroups(scratch)], { TRIMWRIT_TEST_HOME: `${scratch}/home` });
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
});
