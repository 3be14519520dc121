/** Whether this process was started from the agent's own shell, or by a hook. */
export function insideGemini(): boolean {
  return Boolean(Deno.env.get("GEMINI_CLI") || Deno.env.get("GEMINI_SESSION_ID"));
}

/** Whether the variable is part of a login. */
export function isLoginVariable(name: string): boolean {
  return /^(?:GOOGLE_|GEMINI_API_KEY)/i.test(name);
}
