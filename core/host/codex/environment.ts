/** Whether this process was started from the agent's own shell. No variable marks a hook. */
export function insideCodex(): boolean {
  return Boolean(Deno.env.get("CODEX_THREAD_ID"));
}

/** Whether the variable is part of a login. */
export function isLoginVariable(name: string): boolean {
  return /^(?:OPENAI_|AZURE_OPENAI_|CODEX_API_KEY$)/i.test(name);
}
