import { checkoutAt } from "../../core/git/checkout.ts";
import type { Gate } from "../kit/gate.ts";
import { looseCommands } from "./loose.ts";
import { optedIn } from "./protection.ts";
import { type Config, SETTINGS } from "./settings.ts";

/** Stands in for the check when that has failed. */
const REFUSABLE =
  /^(?:checkout|switch|restore|reset|clean|stash(?! list| show)|commit|merge|pull|rebase|cherry-pick|revert|am|apply|read-tree|checkout-index|update-ref|filter-\w+|(?:push|branch|rm|worktree)(?: \S+)*? (?:-[a-z]?[fdDmM][a-z]?|--(?:force\S*|delete|mirror|move)|[+:]\S+))(?: |$)/;

const gate: Gate = {
  name: "main-checkout-guard",
  summary: "Refuses git commands that change the main checkout or rewrite the default branch",
  events: { PreToolUse: ["Bash"] },
  settings: SETTINGS,
  readsDisk: true,
  failsClosed({ cwd, toolInput }, config): boolean {
    const checkout = checkoutAt(cwd);
    if (checkout === null || !optedIn(checkout, (config as Config | undefined)?.protected_roots ?? [], cwd)) {
      return false;
    }
    return looseCommands(String(toolInput.command)).some((words) => REFUSABLE.test(words.join(" ")));
  },
  load: () => import("./check.ts"),
};

export default gate;
