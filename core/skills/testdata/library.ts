import * as v from "valibot";
import { countRequest } from "../counters.ts";
import { IntentSchema } from "../intent.ts";
import { layersAt } from "../layers.ts";
import { reviewSkills } from "../lifecycle.ts";
import { DEFAULT_LIMITS } from "../limits.ts";
import { promote } from "../promoter.ts";
import { filesUnder } from "../../host/scratch.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";

export const SKILLS = ".claude/skills";
const TRANSCRIPT = "user: run the migrations before the tests, and don't use the shared database";
const BASE = { reason: "The tests failed twice.", evidence: "run the migrations before the tests" };
export const MINE = "---\r\nname: mine\r\ndescription: When I say so\r\n---\r\nMy words.\r\n";
export const add = (name, more = {}) => ({
  action: "add",
  name,
  description: "Use when running the tests",
  body: "Run the migrations first.",
  ...more,
});

/** A sandbox in which this process, too, keeps its skills. */
export class Library extends Sandbox {
  #saved = ["TRIMWRIT_HOME", "CLAUDE_CONFIG_DIR"].map((key) => [key, Deno.env.get(key)]);

  constructor(files = {}) {
    super(files);
    Deno.env.set("TRIMWRIT_HOME", this.path("~/.trimwrit"));
    Deno.env.set("CLAUDE_CONFIG_DIR", this.path("~/.claude"));
    this.layers = layersAt(this.dir);
  }

  /** The failed checks of each proposal. */
  propose(...intents) {
    const parsed = intents.map((intent) => v.parse(IntentSchema, { ...BASE, ...intent }));
    return promote(this.layers, parsed, { transcript: TRANSCRIPT, session: "s1" })
      .map(({ findings }) => [...new Set(findings.map(({ check }) => check))].join());
  }

  pass(requests) {
    for (let at = 0; at < requests; at++) countRequest(this.layers);
  }

  states(limits = {}) {
    const { skills } = reviewSkills(this.layers, { ...DEFAULT_LIMITS, ...limits });
    return Object.fromEntries(skills.map(({ skill, state }) => [skill.name, state]));
  }

  contents() {
    return [...filesUnder(this.dir)].sort().map((name) => [name, this.read(name)]);
  }

  async json(...args) {
    return JSON.parse((await this.run(...args, "--json")).stdout);
  }

  [Symbol.dispose]() {
    for (const [key, value] of this.#saved) value === undefined ? Deno.env.delete(key) : Deno.env.set(key, value);
    super[Symbol.dispose]();
  }
}
