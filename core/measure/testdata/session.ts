import { spenderOf } from "../../../tools/testing/spender.ts";
import { Session } from "../session.ts";
import { LazyWorkspace } from "../workspace/open.ts";

/** A silent session on a scripted client. Dispose of it if it copies the repository. */
export function sessionOf(history, client, { maxUsd, ...options } = {}) {
  const { signal } = new AbortController();
  const workspace = new LazyWorkspace({ root: history.root, client, signal }, () => {});
  const spender = spenderOf(client, maxUsd);
  const session = new Session({ history, spender, workspace, jobs: 1, budget: 500, signal, onStep() {}, ...options });
  return Object.assign(session, { [Symbol.dispose]: () => workspace.opened?.close() });
}
