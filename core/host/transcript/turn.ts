/** A tool call of the main thread. */
export interface ToolUse {
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** The result's text, or null when none has come. */
  result: string | null;
  isError: boolean;
}

/** What has happened since the user last started a turn. A Stop hook's feedback or a task notification starts none. */
export interface Turn {
  /** The prompt that started it, then anything that the user typed during it. Empty when there is no transcript. */
  prompts: string[];
  tools: ToolUse[];
  /** The newest assistant text. */
  message: string;
  /** The last assistant text before the turn started. */
  previousMessage: string;
  /** Set when the turn is longer than what was read, so that its first prompts and tools are missing. */
  truncated?: true;
}
