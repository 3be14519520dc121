import { GAP } from "../../core/base/shell/outline.ts";

/** The host of a URL or of `[user@]host[:port or path]`, in lower case. Null when it has a gap or is not there. */
export function hostOf(address: string): string | null {
  const scheme = /^[a-z][a-z\d+.-]*:\/\//i.exec(address)?.[0] ?? "";
  const authority = address.slice(scheme.length).split(/[/?#]/, 1)[0]!;
  const place = authority.slice(authority.lastIndexOf("@") + 1).toLowerCase();
  const host = /^\[([^\]]*)\]/.exec(place)?.[1] ??
    (/^[\da-f]*:[\da-f]*:[\da-f:]*$/.test(place) ? place : place.split(":")[0]!);
  return host === "" || host.includes(GAP) ? null : host.replace(/\.$/, "");
}

function isThisMachine(host: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|::1|0\.0\.0\.0)$/.test(host) || host.endsWith(".localhost");
}

/** An entry may be written as a URL or with a port, and `*.example.com` stands for every subdomain. */
export function isAllowed(host: string, allowed: readonly string[]): boolean {
  return isThisMachine(host) ||
    allowed.map((entry) => hostOf(entry.trim())).some((entry) =>
      entry?.startsWith("*.") ? host.endsWith(entry.slice(1)) : entry === host
    );
}
