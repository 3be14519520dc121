/** Whether this process was started from the agent's own shell. No variable marks a hook. */
export function insideCodex(): boolean {
  return Boolean(Deno.env.get("CODEX_THREAD_ID"));
}

/** Whether the variable is part of a login. */
export function isLoginVariable(name: string): boolean {
  return /^(?:OPENAI_|AZURE_OPENAI_|CODEX_(?:API_KEY|ACCESS_TOKEN|CA_CERTIFICATE)$)/i.test(name);
}

/** Whether the variable would steer the client, or tie it to the session around us. */
export function steersSession(name: string): boolean {
  return name.startsWith("CODEX_") && !isLoginVariable(name);
}
