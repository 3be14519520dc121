import { Cap, PER_RUN, Spender, type SpenderOptions } from "../../core/host/spender.ts";
import { layersAt } from "../../core/deliver/skills/layers.ts";
import type { Job } from "../../core/deliver/skills/reflect/ask.ts";
import type { Config } from "./gate.ts";
import { checkModel, clientFor, defaultModel, spendingUnit } from "../../core/host/runner.ts";
import { host } from "../../core/host/registry.ts";

/** A longer wait would outlast the lease on a window, and let another run pay for it again. */
const PATIENCE_SECONDS = 60;

interface JobOptions extends Pick<SpenderOptions, "signal" | "onStatement" | "onWait"> {
  /** The Claude Code client. */
  program: string;
  maxUsd: number;
}

/** A reflection or curation in this project, as the settings say. */
export function jobFor(config: Config, projectDir: string, { program: claude, maxUsd, ...rest }: JobOptions): Job {
  const [program, unit] = [host.name === "claude" ? claude : host.name, spendingUnit()];
  const cap = new Cap(maxUsd * (PER_RUN[unit] / PER_RUN.dollars), PATIENCE_SECONDS, unit);
  let spender: Spender | undefined;
  return {
    layers: layersAt(projectDir),
    limits: config,
    dailyCap: config.daily_cap,
    cap,
    async spender(): Promise<Spender> {
      if (config.model !== "") checkModel(config.model, "skill-keeper.model");
      const model = config.model || await defaultModel(program, projectDir, rest.signal);
      return spender ??= new Spender({ ...rest, client: clientFor(program, projectDir), model, cap });
    },
  };
}
