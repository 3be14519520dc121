import { join, resolve } from "@std/path";
import { ifReachable, messageOf, Refusal } from "../../core/base/errors.ts";
import { plainText } from "../../core/base/text.ts";
import { isRecord } from "../../core/host/event.ts";
import type { Env, ShellCommand, ShellWrite, Word } from "../../core/base/shell/analysis.ts";
import { readText } from "../../core/base/store/files.ts";
import { homeDir, statOf } from "../../core/base/store/paths.ts";

const MAX_FILE_BYTES = 256 * 1024;

/** The text of a file that a command names, with what the command line writes to it. `-` is its input. */
export function namedText({ text }: Word, { dirs, stdin }: ShellCommand, writes: readonly ShellWrite[]): string {
  if (text === "-" || text === "/dev/stdin") return stdin?.text ?? "";
  return dirs.flatMap((dir) => {
    const path = resolve(dir ?? "/", text);
    const stored = ifReachable(() => {
      const info = statOf(path);
      return info?.isFile && info.size <= MAX_FILE_BYTES ? new TextDecoder().decode(Deno.readFileSync(path)) : "";
    });
    return [plainText(stored ?? ""), ...writes.flatMap((write) => write.path === path ? write.content : [])];
  }).join("\n");
}

/** The entries of a YAML map. `source` names it in an error. */
export async function yamlMap(text: string, source: string): Promise<Record<string, unknown>> {
  const { parse } = await import("@std/yaml");
  try {
    const value = parse(text, { schema: "failsafe" });
    return isRecord(value) ? value : {};
  } catch (error) {
    throw new Refusal(`${source} is not valid YAML: ${messageOf(error).split("\n", 1)[0]}`);
  }
}

/** One of gh's own config files. A missing one is empty. */
export async function ghFile(name: string, env: Env): Promise<Record<string, unknown>> {
  const base = env("XDG_CONFIG_HOME") || join(env("HOME") || homeDir(), ".config");
  const path = join(env("GH_CONFIG_DIR") || join(base, "gh"), name);
  const text = readText(path);
  return text === null ? {} : await yamlMap(text, path);
}

/** The users that gh is logged in as on these hosts. */
export async function ghLogins(hosts: readonly string[], env: Env): Promise<string[]> {
  return Object.entries(await ghFile("hosts.yml", env)).flatMap(([host, entry]) =>
    hosts.includes(host.toLowerCase()) && isRecord(entry) && typeof entry.user === "string" ? [entry.user] : []
  );
}
