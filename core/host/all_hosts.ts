// Every host, ready for `withHost`. Importing this loads each one's parts, so keep it off a frequent hook's path.
import type { Host } from "./host.ts";
import { HOST_NAMES, hostNamed } from "./registry.ts";

const hosts: Host[] = [];
// One at a time: Deno can panic when modules that await at their top level are imported together.
for (const name of HOST_NAMES) hosts.push(await hostNamed(name));

export const EVERY_HOST: readonly Host[] = hosts;
