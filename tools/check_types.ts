import { sourceFiles } from "./sources.ts";
import { runDeno, runTask, say } from "./task.ts";

await runTask(async () => {
  const files = sourceFiles();
  const code = await runDeno(["check", "--quiet", ...files]);
  if (code === 0) say(`Checked the types of ${files.length} files`);
  return code;
});
