import { checkoutAt } from "../../core/base/git/checkout.ts";
import { isRoutine, looseCommands } from "../../core/base/git/routine.ts";
import { lineOf } from "../../core/host/tool_call.ts";
import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, GUARDED, PROTECTED_PATHS, setting } from "../kit/settings.ts";
import { isProtected } from "../../core/base/git/worktree_marker.ts";
import type { State } from "./checkouts.ts";

const SETTINGS = {
  protected_roots: setting("texts", [], "Repositories that are protected without the marker file", {
    ...GUARDED,
    ...PROTECTED_PATHS,
  }),
  default_branch: setting("text", "", "The branch to protect. Empty means that it is detected", GUARDED),
  note: setting("text", "", "Added to the end of each refusal"),
  remedy_main_checkout: setting("text", "", "Replaces the advice about the main checkout"),
  remedy_default_branch: setting("text", "", "Replaces the advice about the default branch"),
};

export type Config = ConfigOf<typeof SETTINGS>;

/** Stands in for the check when that has failed. */
const REFUSABLE =
  /^(?:checkout|switch|restore|reset|clean|stash(?! list| show)|commit|merge|pull|rebase|cherry-pick|revert|am|apply|read-tree|checkout-index|update-ref|filter-\w+|(?:push|branch|rm|worktree)(?: \S+)*? (?:-[a-z]?[fdDmM][a-z]?|--(?:force\S*|delete|mirror|move)|[+:]\S+))(?: |$)/;

const gate: Gate<Config, State> = {
  name: "main-checkout-guard",
  summary: "Refuses git commands that change the main checkout or rewrite the default branch",
  events: { beforeTool: ["shell"] },
  settings: SETTINGS,
  readsDisk: true,
  needsFolder: true,
  async concerns({ cwd }, { config, projectDir, analysis, state }): Promise<boolean> {
    if (!isRoutine(await analysis())) return true;
    // The check also remembers each protected repository, the first time that it meets it.
    const checkout = checkoutAt(cwd);
    return checkout !== null && isProtected(checkout, config.protected_roots, projectDir) &&
      !state()?.includes(checkout.commonDir);
  },
  failsClosed({ cwd, call }, config): boolean {
    const checkout = checkoutAt(cwd);
    return checkout !== null && isProtected(checkout, config.protected_roots, cwd) &&
      looseCommands(lineOf(call)).some((words) => REFUSABLE.test(words.join(" ")));
  },
  load: () => import("./check.ts"),
};

export default gate;
