import type { GitCall } from "../../core/base/git/call.ts";
import { readOptions } from "../../core/base/shell/options.ts";
import { asksForHelp, isDryRun, isForced } from "../../core/base/git/verbs.ts";

/** What a command would destroy, and a way that loses nothing. */
export interface Loss {
  harm: string;
  instead: string;
  /** The loss is assumed, since the folder or the repository could not be seen. */
  blind?: boolean;
}

/** A loss that one command of the line would cause. */
export interface CommandLoss extends Loss {
  source: string;
  class: string;
}

interface Hazard extends Loss {
  applies(call: GitCall): boolean;
}

const TAG_VALUED = "-m -F -u --message --file --sort --format";

const HAZARDS = new Map(Object.entries<Hazard>({
  reset: {
    harm: "discard uncommitted changes",
    instead: "Commit what is worth keeping, or use `git reset --keep`.",
    applies: (call) => call.has("--hard"),
  },
  clean: {
    harm: "delete untracked files",
    instead: "List them with `git clean -n`, and remove by name those that you made.",
    applies: (call) =>
      !isDryRun(call) &&
      (call.has("-f", "--force") || /^(?:false|no|off|0)$/i.test(call.config.get("clean.requireforce")?.text ?? "")),
  },
  push: {
    harm: "overwrite the remote's history",
    instead: "Use `--force-with-lease`, with no `--force` and no `+`.",
    // A `+` overrides a lease as `--force` does.
    applies: (call) =>
      !isDryRun(call) &&
      (isForced(call) || call.has("--mirror") || call.operands.some(({ text }) => text.startsWith("+"))),
  },
  branch: {
    harm: "delete a branch that may not be merged",
    instead: "Use `git branch -d`, which deletes only a merged one.",
    applies: (call) => call.has("-D") || (call.has("-d", "--delete") && isForced(call)),
  },
  tag: {
    harm: "delete a tag",
    instead: "Make a tag of another name.",
    applies: ({ args }) => readOptions(args, TAG_VALUED, { flags: "--delete" }).has("-d", "--delete"),
  },
}));

export function gitLoss(call: GitCall): Loss | null {
  const hazard = HAZARDS.get(call.verb);
  return hazard?.applies(call) && !asksForHelp(call) ? hazard : null;
}
