import type { GitCall } from "../../core/base/git/call.ts";
import { readPush } from "../../core/base/git/push.ts";
import { isOn, optionsOf } from "../../core/base/git/verbs.ts";
import { type Options, readOptions, valued } from "../../core/base/shell/options.ts";

/** What a command would destroy, and a way that loses nothing. */
export interface Loss {
  harm: string;
  instead: string;
  /** The loss is assumed, since the folder or the repository could not be seen. */
  blind?: boolean;
}

/** A loss that one command of the line would cause. */
export interface Found extends Loss {
  source: string;
  class: string;
}

interface Hazard extends Loss {
  applies(read: Options, call: GitCall): boolean;
}

const TAG = valued("-m -F -u --message --file --sort --format", { flags: ["--delete"] });

const HAZARDS = new Map<string, Hazard>(Object.entries(
  {
    reset: {
      harm: "discard uncommitted changes",
      instead: "Commit what is worth keeping, or use `git reset --keep`.",
      applies: (read) => read.has("--hard"),
    },
    clean: {
      harm: "delete untracked files",
      instead: "List them with `git clean -n`, and remove by name those that you made.",
      applies: (read, { config }) =>
        !isOn(read, "--dry-run", "-n") &&
        (read.has("-f", "--force") || /^(?:false|no|off|0)$/i.test(config.get("clean.requireforce")?.text ?? "")),
    },
    push: {
      harm: "overwrite the remote's history",
      instead: "Use `--force-with-lease`, with no `--force` and no `+`.",
      // A `+` overrides a lease as `--force` does.
      applies: (read, call) =>
        !readPush(call).dryRun &&
        (isOn(read, "--force", "-f") || read.has("--mirror") || read.operands.some(({ text }) => text.startsWith("+"))),
    },
    branch: {
      harm: "delete a branch that may not be merged",
      instead: "Use `git branch -d`, which deletes only a merged one.",
      applies: (read) => read.has("-D") || (read.has("-d", "--delete") && isOn(read, "--force", "-f")),
    },
    tag: {
      harm: "delete a tag",
      instead: "Make a tag of another name.",
      applies: (_, { args }) => readOptions(args, TAG).has("-d", "--delete"),
    },
  } satisfies Record<string, Hazard>,
));

export function gitLoss(call: GitCall): Loss | null {
  const hazard = HAZARDS.get(call.verb);
  if (!hazard) return null;
  const read = optionsOf(call);
  return !read.has("-h", "--help") && hazard.applies(read, call) ? hazard : null;
}
