import { addRule, MODEL, USELESS } from "./harness.ts";
import type { Sandbox } from "./sandbox.ts";

export const MEASURE = ["--measure", "--model", MODEL, "--margin", "0.8"];

/** The repositories `b` and `c`, each with one useless rule, and before them `a`, which cannot be read. */
export async function withRepositories<Box extends Sandbox>(box: Box): Promise<Box> {
  box.write({ "CLAUDE.md": "# Notes\n", "~/code/a/CLAUDE.md": new Uint8Array([0xff, 0xfe, 0]) });
  await addRule(box, "kumquat", USELESS);
  for (const name of ["b", "c"]) await box.exec(["cp", "-R", box.dir, box.path(`~/code/${name}`)]);
  for (const name of ["a", "b", "c"]) await box.git("init", "-q", box.path(`~/code/${name}`));
  return box;
}

export async function weekly(box: Sandbox, ...flags: string[]): Promise<Record<string, unknown>> {
  const { code, stdout } = await box.run("weekly", "--roots", "~/code", "--json", ...flags);
  return { code, ...JSON.parse(stdout) };
}
