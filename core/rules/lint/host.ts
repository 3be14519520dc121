// The checks that the host makes, since only it knows what it loads and how it reads its settings.
import { host } from "../../host/registry.ts";
import type { Check } from "./check.ts";

export const loadingFaults: Check = {
  kinds: {
    "file-never-loaded": { summary: "An instruction file that the host never loads", isAboutForm: true },
    "scope-ignored": { summary: "A rule file whose scope the host ignores, so it always loads", isAboutForm: true },
  },
  find: async ({ harness, documents }) => (await host.checks()).loadingFaults(harness.dir, documents),
};

export const settingsFaults: Check = {
  kinds: {
    "dead-hook": { summary: "A hook that never runs" },
    "broken-hook": { summary: "A hook that runs, and cannot do what it is meant to" },
    "dead-permission": { summary: "A permission rule that never decides anything" },
    "unreadable": { summary: "A file of the harness that cannot be read" },
  },
  find: ({ settings }) => settings.findings,
};
