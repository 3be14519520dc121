import { resolvedPath } from "../../core/base/git/checkout.ts";
import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, GUARDED_PATHS, PROTECTED_PATHS, setting } from "../kit/settings.ts";

const SETTINGS = {
  allow_paths: setting(
    "texts",
    [],
    "Globs of paths that hold no credentials, from the project's folder",
    GUARDED_PATHS,
  ),
  extra_paths: setting("texts", [], "Globs of further credential paths, from the project's folder", PROTECTED_PATHS),
};

export type Config = ConfigOf<typeof SETTINGS>;

/** Every path that names.ts takes for a credential's has one of these, and so has one that is not yet normalised. */
const SUSPECT =
  /^[^/]|\/\.(?!claude\/[^.])|secret|credential|kubeconfig|\/id_|\.(?:key|pem|p12|pfx|jks|ppk|asc|gpg|env)/i;

const gate: Gate<Config> = {
  name: "credential-guard",
  summary: "Refuses writes to credential files, such as .env and private keys",
  events: { beforeTool: ["edit", "shell"] },
  settings: SETTINGS,
  recommended: true,
  readsDisk: true,
  toleratesBadConfig: true,
  async concerns(_event, { config, analysis }): Promise<boolean> {
    const { writes, unreadable } = await analysis();
    return unreadable !== null ||
      writes.some(({ change, written }) =>
        !change || config.extra_paths.length > 0 || SUSPECT.test(written) ||
        SUSPECT.test(resolvedPath(written))
      );
  },
  load: () => import("./check.ts"),
};

export default gate;
