import { join } from "@std/path";
import manifest from "../../deno.json" with { type: "json" };
import { writeListing } from "../package/marketplace.ts";
import { checksumLines, writeInstallers } from "./installers.ts";
import { type Binary, packAll, PLUGIN_PACKAGE, type Publication } from "./npm.ts";

/** Adds the packages, the marketplace, the installers and the checksums to the folder `out`, which holds the binaries. */
export async function assemble(out: string, binaries: readonly Binary[], publication: Publication): Promise<void> {
  const tarballs = await packAll(out, binaries, publication);
  writeListing(join(out, "marketplace"), { source: "npm", package: PLUGIN_PACKAGE, version: manifest.version });
  const installers = publication.repository ? writeInstallers(out, binaries, publication.repository) : [];
  const files = [...binaries.map(({ path }) => path), ...tarballs, ...installers];
  // Last, so that a folder with checksums is a whole release.
  Deno.writeTextFileSync(join(out, "SHA256SUMS"), checksumLines(files));
}
