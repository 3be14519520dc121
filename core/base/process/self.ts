import { basename, fromFileUrl } from "@std/path";

/** The words that start this program again: the compiled binary, or Deno with the bundle or the source. */
export function selfCommand(): string[] {
  const executable = Deno.execPath();
  if (!/^deno(\.exe)?$/.test(basename(executable))) return [executable];
  const fromSource = import.meta.url.endsWith(".ts");
  const entry = fromSource ? new URL("../../../cli/main.ts", import.meta.url) : Deno.mainModule;
  return [executable, "run", "--allow-all", "--quiet", fromFileUrl(entry)];
}
