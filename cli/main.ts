import { runCli } from "./dispatch.ts";

Deno.exit(await runCli(Deno.args));
