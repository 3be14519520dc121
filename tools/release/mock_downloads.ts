import { basename, join } from "@std/path";
import { statOf } from "../../core/base/store/paths.ts";
import { downloadsOf } from "./repository.ts";

interface MockDownloads extends AsyncDisposable {
  repository: string;
}

/** For tests: serves `folder` on loopback as the release of the repository at `path`, by a redirect as GitHub does. */
export function startDownloads(folder: string, path: string = "/owner/trimwrit"): MockDownloads {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen: () => {} }, ({ url }): Response => {
    const name = basename(url);
    const stored = new URL(`/stored/${name}`, url).href;
    if (url === new URL(`${downloadsOf(path)}/${name}`, url).href) return Response.redirect(stored);
    if (url === stored && statOf(join(folder, name))) return new Response(Deno.readFileSync(join(folder, name)));
    return new Response("Not found", { status: 404 });
  });
  return { repository: `http://127.0.0.1:${server.addr.port}${path}`, [Symbol.asyncDispose]: () => server.shutdown() };
}
