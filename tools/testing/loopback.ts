// Runs a real client where only loopback exists. The mock stays in the test's process: a relay inside the client's
// network namespace takes the mock's port there, and reaches it by a Unix socket.
import { join } from "@std/path";
import { succeeds } from "../../core/base/process/quick.ts";
import type { Mock } from "./mock_server.ts";
import type { Sandbox } from "./sandbox.ts";

const NAMESPACE = ["unshare", "--map-root-user", "--net"];
const LOOPBACK_UP = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up';

/** For a test's `skip`. Set off Linux, without socat or ip, and where this user may make no namespace. */
export const NO_NAMESPACE = !succeeds([
  "sh",
  "-c",
  `${NAMESPACE.join(" ")} sh -c '${LOOPBACK_UP} && command -v socat && command -v setpriv'`,
]);

/** Puts `name` on the sandbox's PATH. Whoever starts it, it runs `argv` in a namespace of its own, with the mock. */
export function addConfinedProgram(sandbox: Sandbox, mock: Mock, name: string, argv: readonly string[]): void {
  const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
  const relay = [`TCP-LISTEN:${new URL(mock.url).port},bind=127.0.0.1,fork`, `UNIX-CONNECT:${mock.socket()}`];
  const inside = `${LOOPBACK_UP} || exit 125
setpriv --pdeathsig KILL socat ${relay.map(quoted).join(" ")} </dev/null >/dev/null 2>&1 &
tries=0
until grep -q ' 0A ' /proc/net/tcp; do
  [ $((tries += 1)) -lt 1000 ] || { echo "the relay to the mock did not start" >&2; exit 125; }
  sleep 0.01
done
exec "$@"`;
  const bin = Deno.makeTempDirSync({ dir: sandbox.base, prefix: "bin-" });
  const line = [...NAMESPACE, "sh", "-c", inside, name, ...argv].map(quoted).join(" ");
  Deno.writeTextFileSync(join(bin, name), `#!/bin/sh\nexec ${line} "$@"\n`, { mode: 0o755 });
  sandbox.env.PATH = `${bin}:${sandbox.env.PATH}`;
}

/** Sends what is meant for another machine to the mock, which refuses it and lists it in `others`. */
export function proxyVariables({ url }: Mock): Record<string, string> {
  return { HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: "127.0.0.1" };
}
