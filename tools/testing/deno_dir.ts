/** Deno's module cache, which a scratch HOME would otherwise hide. */
export function denoDir(): string {
  const known = Deno.env.get("DENO_DIR");
  if (known) return known;
  const { stdout } = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync();
  return JSON.parse(new TextDecoder().decode(stdout)).denoDir;
}
