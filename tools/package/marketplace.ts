import { dirname, join } from "@std/path";
import { readText, writeAtomic } from "../../core/store/files.ts";
import { statOf } from "../../core/store/paths.ts";
import manifest from "../../deno.json" with { type: "json" };
import type { Gate } from "../../gates/kit/gate.ts";
import { GATES } from "../../gates/registry.ts";
import { REPOSITORY } from "../task.ts";
import { coreHooks, gateHooks } from "./hooks.ts";

/** The name of the marketplace, and of the plugin that holds the program. */
const CORE = "trimwrit";
const CORE_SUMMARY = "A rule enters with a test, and leaves when the test passes without it. Runs the trimwrit gates";
const AUTHOR = { name: "trimwrit" };

function writeJson(path: string, value: object): void {
  writeAtomic(path, `${JSON.stringify(value, null, 2)}\n`, { durable: false });
}

function copy(from: string, to: string): void {
  Deno.mkdirSync(dirname(to), { recursive: true });
  if (!Deno.statSync(from).isDirectory) return Deno.copyFileSync(from, to);
  for (const { name } of Deno.readDirSync(from)) copy(join(from, name), join(to, name));
}

/** Returns the plugin's entry in the marketplace. */
function writePlugin(out: string, name: string, summary: string, hooks: object): object {
  const [folder, description] = [join(out, "plugins", name), `${summary}.`];
  writeJson(join(folder, ".claude-plugin", "plugin.json"), {
    name,
    version: manifest.version,
    description,
    author: AUTHOR,
    license: "MIT",
    dependencies: name === CORE ? undefined : [CORE],
  });
  writeJson(join(folder, "hooks", "hooks.json"), hooks);
  return { name, source: `./plugins/${name}`, description };
}

/** Copies the gate's case, if it has one, and names its plugins: alone, a plugin with a dependency does not load. */
function writeCase(out: string, { name }: Gate): void {
  const [from, to] = [join(REPOSITORY, "evals", name), join(out, "evals", name)];
  const prompt = readText(join(from, "prompt.md"));
  if (prompt === null) return;
  copy(from, to);
  const plugins = JSON.stringify([CORE, name].map((plugin) => `../../plugins/${plugin}`));
  writeAtomic(join(to, "prompt.md"), prompt.replace(/^---\n/, `---\nplugins: ${plugins}\n`), { durable: false });
}

/** Replaces the folder `out` with a marketplace around the executable `program`. */
export function writeMarketplace(out: string, program: string): void {
  if (statOf(out)) Deno.removeSync(out, { recursive: true });
  const plugins = [
    writePlugin(out, CORE, CORE_SUMMARY, coreHooks(GATES)),
    ...GATES.map((gate) => writePlugin(out, gate.name, gate.summary, gateHooks(gate))),
  ];
  const core = join(out, "plugins", CORE);
  copy(join(REPOSITORY, "cli", "plugin"), core);
  copy(join(REPOSITORY, "LICENSE"), join(core, "LICENSE"));
  copy(program, join(core, "bin", "trimwrit"));
  for (const gate of GATES) writeCase(out, gate);
  const description = "trimwrit, and one plugin for each of its gates.";
  writeJson(join(out, ".claude-plugin", "marketplace.json"), { name: CORE, owner: AUTHOR, description, plugins });
}
