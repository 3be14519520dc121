import { join } from "@std/path";
import { REPOSITORY } from "./task.ts";

function* walk(folder: string): Generator<string> {
  for (const { name, isDirectory } of Deno.readDirSync(join(REPOSITORY, folder))) {
    if (isDirectory && name !== "testdata") yield* walk(`${folder}/${name}`);
    else if (name.endsWith(".ts") && !name.endsWith("_test.ts")) yield `${folder}/${name}`;
  }
}

/** Every TypeScript file that is not a test, relative to the repository. */
export function sourceFiles(): string[] {
  return [...Deno.readDirSync(REPOSITORY)]
    .filter(({ name }) => ["cli", "gates", "core", "tools"].includes(name))
    .flatMap(({ name }) => [...walk(name)])
    .sort();
}
