// The checks that the host makes, since only it knows what it loads and how it reads its settings.
import { displayPath, userPath } from "../../base/store/paths.ts";
import { loadedAs, type View } from "../../host/harness/views.ts";
import { host } from "../../host/registry.ts";
import type { Check } from "./check.ts";

/** A file that the current host loads too has a fault of its own, whoever else loads it. */
function isForAnother([own, ...others]: readonly View[], path: string): boolean {
  return !loadedAs(own!, path) && others.some((view) => loadedAs(view, path));
}

export const loadingFaults: Check = {
  kinds: {
    "file-never-loaded": { summary: "An instruction file that the host never loads", isAboutForm: true },
    "scope-ignored": { summary: "A rule file whose scope the host ignores, so it always loads", isAboutForm: true },
    "cut-off": { summary: "Text past the host's limit of size, which the model never gets", isAboutForm: true },
    "sent-as-text": { summary: "An @import or a marker comment that the host sends as it stands", isAboutForm: true },
  },
  find: async ({ harness: { dir }, documents, views }) =>
    (await host.checks()).loadingFaults(dir, documents).filter(({ kind, file }) =>
      kind !== "file-never-loaded" || !isForAnother(views, userPath(dir, file))
    ),
};

export const settingsFaults: Check = {
  kinds: {
    "dead-hook": { summary: "A hook that never runs" },
    "broken-hook": { summary: "A hook that runs, and cannot do what it is meant to" },
    "dead-permission": { summary: "A permission rule that never decides anything" },
    "unreadable": { summary: "A file of the harness that cannot be read" },
  },
  find: ({ harness, settings }) => [
    ...settings.findings,
    ...[...harness.unreadable, ...settings.unreadable].map(({ path, reason }) => ({
      file: displayPath(harness.dir, path),
      line: 1,
      kind: "unreadable",
      message: reason,
      remedy: "Until it can be read, it is neither counted nor checked.",
    })),
  ],
};
