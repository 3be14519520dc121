// Deno gives each test file an isolate of its own, which loads and compiles the source anew. For most files that costs
// more than their tests do, so those of one folder are imported into one.
import { join, toFileUrl } from "@std/path";
import { testFiles } from "./sources.ts";
import { REPOSITORY } from "./task.ts";

/** Whether the tests of a file need a build, a real client or the network. */
export function isEndToEnd(file: string): boolean {
  return /^tools\/(e2e|build)\//.test(file);
}

/** Writes a module into `scratch` for each of cli, gates, tools and the folders of core, and gives their paths. */
export function writeGroups(scratch: string): string[] {
  const files = testFiles().filter((file) => !isEndToEnd(file));
  return [...Map.groupBy(files, (file) => /^(core\/)?[^/]+/.exec(file)![0])].map(([folder, members]) => {
    const path = join(scratch, `${folder.replace("/", "-")}.js`);
    Deno.writeTextFileSync(path, members.map((file) => `import "${toFileUrl(join(REPOSITORY, file))}";\n`).join(""));
    return path;
  });
}
