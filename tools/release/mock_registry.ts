import { createHash } from "node:crypto";
import { join } from "@std/path";
import { runProcess } from "../../core/base/process/spawn.ts";

interface MockRegistry extends AsyncDisposable {
  url: string;
  /** The file names of the tarballs that were fetched. */
  downloads: string[];
}

/** A file of a packed package. */
export async function readPacked(tarball: string, name: string): Promise<string> {
  const { code, stdout, stderr } = await runProcess(["tar", "-xzOf", tarball, `package/${name}`]);
  if (code !== 0) throw new Error(stderr);
  return stdout;
}

/** For tests: serves the tarballs in `folder` on loopback, as an npm registry would. */
export async function startRegistry(folder: string): Promise<MockRegistry> {
  const routes = new Map<string, () => Response>();
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen: () => {} },
    ({ url }) => routes.get(new URL(url).pathname)?.() ?? Response.json({ error: "Not found" }, { status: 404 }),
  );
  const url = `http://127.0.0.1:${server.addr.port}`;
  const downloads: string[] = [];
  for (const { name: file } of Deno.readDirSync(folder)) {
    if (!file.endsWith(".tgz")) continue;
    const bytes = Deno.readFileSync(join(folder, file));
    const fields = JSON.parse(await readPacked(join(folder, file), "package.json"));
    const { name, version } = fields;
    const integrity = `sha512-${createHash("sha512").update(bytes).digest("base64")}`;
    const dist = { tarball: `${url}/${name}/-/${file}`, integrity };
    const listing = (await runProcess(["tar", "-tzf", join(folder, file)])).stdout;
    const versions = { [version]: { ...fields, dist, _hasShrinkwrap: listing.includes("npm-shrinkwrap.json") } };
    routes.set(`/${name}`, () => Response.json({ name, "dist-tags": { latest: version }, versions }));
    routes.set(`/${name}/-/${file}`, () => {
      downloads.push(file);
      return new Response(bytes);
    });
  }
  return { url, downloads, [Symbol.asyncDispose]: () => server.shutdown() };
}
