// Small transcripts for tests, in the client's shapes.

type Fields = Record<string, unknown>;

export function user(content: unknown, extra: Fields = {}): Fields {
  return { type: "user", message: { role: "user", content }, ...extra };
}

export function says(text: string, extra: Fields = {}): Fields {
  return { message: { role: "assistant", content: [{ type: "text", text }] }, type: "assistant", ...extra };
}

export function calls(id: string, name: string, input: Fields): Fields {
  return { message: { role: "assistant", content: [{ type: "tool_use", id, name, input }] }, type: "assistant" };
}

export function result(id: string, content: string, isError: boolean = false, extra: Fields = {}): Fields {
  return user([{ tool_use_id: id, type: "tool_result", content, is_error: isError }], extra);
}

export function queue(operation: string, content?: string): Fields {
  return { type: "queue-operation", operation, content };
}

export function midTurn(prompt: string): Fields {
  return { attachment: { type: "queued_command", prompt, origin: { kind: "human" } }, type: "attachment" };
}

/** The records as lines. Each gets `common`, the present time and a uuid from its position, unless it has its own. */
export function transcript(records: readonly Fields[], common: Fields = {}): string {
  const shared = { sessionId: "s1", cwd: "/home/dev/app", timestamp: new Date().toISOString(), ...common };
  return records.map((record, index) =>
    `${JSON.stringify({ ...shared, uuid: `${shared.sessionId}-${index}`, ...record })}\n`
  ).join("");
}
