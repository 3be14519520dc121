import * as v from "valibot";
import { plainFilesIn } from "../../core/host/scratch.ts";
import { countRequest } from "../../core/deliver/skills/counters.ts";
import { IntentSchema } from "../../core/deliver/skills/intent.ts";
import { type Layers, layersAt } from "../../core/deliver/skills/layers.ts";
import { reviewSkills } from "../../core/deliver/skills/lifecycle.ts";
import { DEFAULT_LIMITS, type Limits } from "../../core/deliver/skills/limits.ts";
import { promote } from "../../core/deliver/skills/promoter.ts";
import { shareHome } from "./env.ts";
import { Sandbox } from "./sandbox.ts";

export const SKILLS = ".claude/skills";
const TRANSCRIPT = "user: run the migrations before the tests, and don't use the shared database";
const BASE = { reason: "The tests failed twice.", evidence: "run the migrations before the tests" };
export const MINE = "---\r\nname: mine\r\ndescription: When I say so\r\n---\r\nMy words.\r\n";
export const add = (name: string, more: object = {}): object => ({
  action: "add",
  name,
  description: "Use when running the tests",
  body: "Run the migrations first.",
  ...more,
});

/** A sandbox in which this process, too, keeps its skills. */
export class Library extends Sandbox {
  #home = shareHome(this);
  readonly layers: Layers;

  constructor(files: Record<string, string> = {}) {
    super(files);
    this.layers = layersAt(this.dir);
  }

  /** The failed checks of each proposal. */
  propose(...intents: object[]): string[] {
    const parsed = intents.map((intent) => v.parse(IntentSchema, { ...BASE, ...intent }));
    return promote(this.layers, parsed, [{ text: TRANSCRIPT, session: "s1" }], DEFAULT_LIMITS)
      .map(({ findings }) => [...new Set(findings.map(({ check }) => check))].join());
  }

  pass(requests: number): void {
    for (let at = 0; at < requests; at++) countRequest(this.layers);
  }

  states(limits: Partial<Limits> = {}): Record<string, string> {
    const { skills } = reviewSkills(this.layers, { ...DEFAULT_LIMITS, ...limits });
    return Object.fromEntries(skills.map(({ skill, state }) => [skill.name, state]));
  }

  contents(): unknown[] {
    return [...plainFilesIn(this.dir)].sort().map((name) => [name, this.read(name)]);
  }

  async json(...args: string[]): Promise<unknown> {
    return JSON.parse((await this.run(...args, "--json")).stdout);
  }

  override [Symbol.dispose](): void {
    this.#home[Symbol.dispose]();
    super[Symbol.dispose]();
  }
}
