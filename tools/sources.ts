import { join } from "@std/path";
import { REPOSITORY } from "./task.ts";

function* walk(folder: string): Generator<string> {
  for (const { name, isDirectory } of Deno.readDirSync(join(REPOSITORY, folder))) {
    if (isDirectory && name !== "testdata") yield* walk(`${folder}/${name}`);
    else if (name.endsWith(".ts")) yield `${folder}/${name}`;
  }
}

function typeScriptFiles(): string[] {
  return ["cli", "core", "gates", "tools"].flatMap((folder) => [...walk(folder)]).sort();
}

/** Every TypeScript file that is not a test, relative to the repository. */
export function sourceFiles(): string[] {
  return typeScriptFiles().filter((file) => !file.endsWith("_test.ts"));
}

export function testFiles(): string[] {
  return typeScriptFiles().filter((file) => file.endsWith("_test.ts"));
}
