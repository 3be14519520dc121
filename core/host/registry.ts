import { CLAUDE } from "./claude/host.ts";
import type { Host } from "./host.ts";

/** Every host, by the name of its folder. */
const HOSTS = { claude: CLAUDE } satisfies Record<string, Host>;

/** The host in use. */
export const host: Host = HOSTS.claude;
