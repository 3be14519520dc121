import { landing } from "../../core/git/checkout.ts";
import { EDIT_TOOLS, editedPath, runsCommand, SHELL_TOOLS } from "../../core/host/event.ts";
import type { Gate } from "../kit/gate.ts";
import { type Config, SETTINGS } from "./settings.ts";

/** Every path that names.ts takes for a credential's has one of these, and so has one that is not yet normalised. */
const SUSPECT =
  /^[^/]|\/\.(?!claude\/[^.])|secret|credential|kubeconfig|\/id_|\.(?:key|pem|p12|pfx|jks|ppk|asc|gpg|env)/i;

const gate: Gate = {
  name: "credential-guard",
  summary: "Refuses writes to credential files, such as .env and private keys",
  events: { PreToolUse: [...EDIT_TOOLS, ...SHELL_TOOLS] },
  settings: SETTINGS,
  readsDisk: true,
  toleratesBadConfig: true,
  async concerns(event, { config, shell }): Promise<boolean> {
    if (runsCommand(event.toolName)) {
      const { writes, unreadable } = await shell();
      return writes.length > 0 || unreadable !== null;
    }
    const path = editedPath(event);
    return (config as Config).extra_paths.length > 0 || SUSPECT.test(path) || SUSPECT.test(landing(path));
  },
  load: () => import("./check.ts"),
};

export default gate;
