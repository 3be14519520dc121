import { claudeClient } from "../../core/host/claude.ts";
import { checkModel, defaultModel } from "../../core/host/models.ts";
import { layersAt } from "../../core/skills/layers.ts";
import type { Job } from "../../core/skills/reflect/ask.ts";
import type { Config } from "./settings.ts";

/** A reflection or curation in this project, as the settings say. `program` is the Claude Code client. */
export function jobFor(config: Config, projectDir: string, program: string, signal: AbortSignal): Job {
  return {
    layers: layersAt(projectDir),
    limits: config,
    dailyCap: config.daily_cap,
    client: claudeClient(program),
    async model(): Promise<string> {
      if (config.model === "") return await defaultModel(program, projectDir, signal);
      checkModel(config.model, "skill-keeper.model");
      return config.model;
    },
    signal,
  };
}
