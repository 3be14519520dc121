import { extname, SEPARATOR } from "@std/path";
import { wordSet } from "../../core/base/text.ts";

const KEY_FOLDERS = wordSet(".ssh .gnupg .kube");
const SECRET_FOLDERS = wordSet("secret secrets");
const TEMPLATES = wordSet("example sample template dist defaults");
const KEY_ENDINGS = wordSet("key pem p12 pfx keystore jks ppk");
const OTHER_ENDINGS = wordSet("asc gpg env");
const CODE_ENDINGS = wordSet(
  "c cc cjs clj cpp cs cts dart erl ex exs go h hpp hs java js jsx kt lua md mjs mts php pl py pyi rb rs rst scala sh " +
    "svelte swift ts tsx vue zig adoc css cxx fs groovy html kts mdx ml proto scss",
);
const FILES = wordSet(
  "id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk .htpasswd .pgpass .netrc .npmrc .pypirc .dockercfg " +
    ".git-credentials .credentials.json kubeconfig credentials",
);
/** These keep a folder in git, or its files out of it. */
const GIT_FILES = wordSet(".gitkeep .keep .gitignore .gitattributes");

/** Whether a file of this name holds credentials, wherever it is. */
function isCredentialName(given: string): boolean {
  const name = given.toLowerCase();
  const [stem = "", ...endings] = name.split(".");
  const ending = endings.at(-1) ?? "";
  if (TEMPLATES.has(ending) || (TEMPLATES.has(stem) && name === `${stem}.env`)) return false;
  if (ending === "pub") return KEY_ENDINGS.has(endings.at(-2) ?? "");
  return FILES.has(name) || name.startsWith(".env.") || KEY_ENDINGS.has(ending) || OTHER_ENDINGS.has(ending) ||
    (stem === "credentials" && !CODE_ENDINGS.has(ending));
}

/** Whether a name that starts so is likely to go on as a credential's, as `id_` and `.env` do. */
export function startsCredentialName(start: string): boolean {
  return start !== "" && [".env.", "credentials.", ...FILES].some((name) => name.startsWith(start.toLowerCase()));
}

/**
 * Whether the path is a credential's. A `secrets` folder that holds the whole project says nothing of its files,
 * and code, documents, templates and git's own files in one are about secrets.
 */
export function isCredentialPath(path: string, projects: readonly string[]): boolean {
  const parts = path.toLowerCase().split(/[\\/]/);
  const above = projects.find((project) => path.startsWith(project + SEPARATOR))?.split(/[\\/]/).length ?? 0;
  const name = parts.at(-1)!, ending = extname(name).slice(1);
  const isAbout = CODE_ENDINGS.has(ending) || TEMPLATES.has(ending) || GIT_FILES.has(name) || name === "readme";
  return isCredentialName(name) || parts.join("/").endsWith("/.docker/config.json") ||
    parts.some((part, at) =>
      KEY_FOLDERS.has(part) || (SECRET_FOLDERS.has(part) && !isAbout && at >= above && at < parts.length - 1)
    );
}
