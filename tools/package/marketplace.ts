import { dirname, join } from "@std/path";
import { readText, writeAtomic } from "../../core/base/store/files.ts";
import { statOf } from "../../core/base/store/paths.ts";
import manifest from "../../deno.json" with { type: "json" };
import type { Gate } from "../../gates/kit/gate.ts";
import { GATES } from "../../gates/registry.ts";
import { REPOSITORY } from "../task.ts";
import { coreHooks, gateHooks } from "./hooks.ts";

/** The name of the marketplace, and of the plugin that holds the program. */
export const CORE = "trimwrit";
export const MOTTO = "A rule enters with a test, and leaves when the test passes without it.";
const CORE_DESCRIPTION = `${MOTTO} Runs the trimwrit gates.`;
/** Every conversation pays for the skills' descriptions, so no gate's plugin brings them. */
const SKILLS = {
  name: "trimwrit-skills",
  description: "Skills that log corrections, and test, write and prune rules.",
};
const SOURCE = join(REPOSITORY, "cli", "plugin");
const AUTHOR = { name: "trimwrit" };

export function writeJson(path: string, value: object): void {
  writeAtomic(path, `${JSON.stringify(value, null, 2)}\n`, { durable: false });
}

/** Copies a file, with its mode, or a whole folder. */
export function copy(from: string, to: string): void {
  Deno.mkdirSync(dirname(to), { recursive: true });
  if (!Deno.statSync(from).isDirectory) return Deno.copyFileSync(from, to);
  for (const { name } of Deno.readDirSync(from)) copy(join(from, name), join(to, name));
}

function writePlugin(folder: string, name: string, description: string, hooks?: object): void {
  writeJson(join(folder, ".claude-plugin", "plugin.json"), {
    name,
    version: manifest.version,
    description,
    author: AUTHOR,
    license: "MIT",
    dependencies: name === CORE ? undefined : [CORE],
  });
  if (hooks) writeJson(join(folder, "hooks", "hooks.json"), hooks);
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

/** Writes the core plugin into `folder`. Its hooks start the executable `program`, which is copied in. */
export function writeCorePlugin(folder: string, program: string): void {
  writePlugin(folder, CORE, CORE_DESCRIPTION, coreHooks(GATES));
  for (const part of ["agents", "commands"]) copy(join(SOURCE, part), join(folder, part));
  copy(join(REPOSITORY, "LICENSE"), join(folder, "LICENSE"));
  copy(program, join(folder, "bin", "trimwrit"));
}

/** Replaces the folder `out` with the skills' and the gates' plugins and the list of plugins, which finds the core at `coreSource`. */
export function writeListing(out: string, coreSource: string | object): void {
  if (statOf(out)) Deno.removeSync(out, { recursive: true });
  const plugins = [{ name: CORE, source: coreSource, description: CORE_DESCRIPTION }];
  const skills = { ...SKILLS, source: `./plugins/${SKILLS.name}` };
  writePlugin(join(out, skills.source), skills.name, skills.description);
  copy(join(SOURCE, "skills"), join(out, skills.source, "skills"));
  plugins.push(skills);
  for (const gate of GATES) {
    const entry = { name: gate.name, source: `./plugins/${gate.name}`, description: `${gate.summary}.` };
    writePlugin(join(out, entry.source), entry.name, entry.description, gateHooks(gate));
    plugins.push(entry);
  }
  const description = "trimwrit, its skills, and one plugin for each of its gates.";
  writeJson(join(out, ".claude-plugin", "marketplace.json"), { name: CORE, owner: AUTHOR, description, plugins });
}

/** Replaces the folder `out` with a marketplace around the executable `program`. */
export function writeMarketplace(out: string, program: string): void {
  writeListing(out, `./plugins/${CORE}`);
  writeCorePlugin(join(out, "plugins", CORE), program);
  for (const gate of GATES) writeCase(out, gate);
}
