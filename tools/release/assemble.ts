import { createHash } from "node:crypto";
import { basename, join } from "@std/path";
import manifest from "../../deno.json" with { type: "json" };
import { writeListing } from "../package/marketplace.ts";
import { type Binary, packAll, PLUGIN_PACKAGE } from "./npm.ts";

/** A line that `shasum -a 256 -c` reads. */
function checksumLine(path: string): string {
  return `${createHash("sha256").update(Deno.readFileSync(path)).digest("hex")}  ${basename(path)}\n`;
}

/** Adds the npm packages, the marketplace and the checksums to the folder `out`, which holds the binaries. */
export async function assemble(out: string, binaries: readonly Binary[], isPrivate: boolean): Promise<void> {
  const tarballs = await packAll(out, binaries, isPrivate);
  writeListing(join(out, "marketplace"), { source: "npm", package: PLUGIN_PACKAGE, version: manifest.version });
  const files = [...binaries.map(({ path }) => path), ...tarballs];
  // Last, so that a folder with checksums is a whole release.
  Deno.writeTextFileSync(join(out, "SHA256SUMS"), files.map(checksumLine).join(""));
}
