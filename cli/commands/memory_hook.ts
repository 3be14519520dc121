import { messageOf, Refusal } from "../../core/base/errors.ts";
import { type Checkout, checkoutAt } from "../../core/base/git/checkout.ts";
import { hooksAskedFor, installHook, removeHook } from "../../core/work/memory/decisions/hook.ts";
import { linkHead, NOTES_REF } from "../../core/work/memory/decisions/post_commit.ts";
import { displayPath } from "../../core/base/store/paths.ts";
import { defineCommand } from "../command.ts";
import { print, warn } from "../output.ts";

/** The commit is already made, so a fault is one line and no failure. */
async function afterCommit(checkout: Checkout, ifInstalled: boolean): Promise<void> {
  try {
    if (!ifInstalled || hooksAskedFor(checkout).length > 0) await linkHead(checkout);
  } catch (error) {
    warn(`the commit is made, but trimwrit could not record all of it: ${messageOf(error)}`);
  }
}

export default defineCommand({
  args: ["ACTION"],
  details: "ACTION is install, remove or run. The post-commit hook links each commit to the approved plan that named " +
    "its files, and writes a git note. A hook of your own keeps running. The hook itself calls run.",
  flags: { "if-installed": { type: "switch", help: "With run: do nothing unless install was run in this repository" } },
  example: "trimwrit memory hook install",
  async run({ args: [action], flags, root }): Promise<void> {
    const checkout = checkoutAt(root.dir);
    if (checkout === null) throw new Refusal(`${root.dir} is in no git repository. Run this inside one.`);
    if (action === "run") return afterCommit(checkout, flags["if-installed"]);
    if (action === "install") {
      const { hook, kept } = await installHook(checkout);
      print(`installed ${displayPath(root.dir, hook)}. Each commit gets a note on ${NOTES_REF}.`);
      if (kept) print(`Your own hook runs after it, from ${displayPath(root.dir, kept)}.`);
    } else if (action === "remove") {
      const hooks = (await removeHook(checkout)).map((hook) => displayPath(root.dir, hook));
      print(hooks.length > 0 ? `removed from ${hooks.join(", ")}. Decisions and notes stay.` : "nothing to remove.");
    } else throw new Refusal(`ACTION must be install, remove or run, not "${action}".`);
  },
});
