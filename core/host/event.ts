// A hook's event and its answer, in the same terms for every host.
import type { Scope } from "./settings.ts";
import type { ToolCall, ToolKind } from "./tool_call.ts";

/** The events that some gate handles. A host with one event after a call tells `toolFailed` by the call's result. */
export type EventName =
  | "sessionStart"
  | "prompt"
  | "beforeTool"
  | "afterTool"
  | "toolFailed"
  | "stop"
  | "apiError"
  | "subagentStart"
  | "subagentStop"
  | "beforeCompaction"
  | "sessionEnd";

/** Why a session starts or ends. */
export type Cause = "startup" | "resume" | "clear" | "compact";

/** For each event, the kinds of tool or the causes that are wanted. None means all. `mcp:X` is a tool that ends in X. */
export type Interests = Partial<Record<EventName, readonly (Exclude<ToolKind, "other"> | `mcp:${string}` | Cause)[]>>;

/** What the host tells a hook of itself. */
interface HostProcess {
  pid: string;
  projectDir: string;
  /** Set when it runs one prompt with no interface, so that nobody sees a notice. */
  headless: boolean;
  /** Set when the terminal that it inherited is not its own. */
  unattended: boolean;
  /** Where it cannot put a gate's question to the user, the question is a refusal. */
  canAsk: boolean;
  /** Set when the reason of a refused stop comes back as a prompt, and a retry is not always marked as one. */
  promptsWithRefusal?: true;
}

/** One event. A text that the event does not have is "". */
export interface HookEvent {
  name: EventName | "other";
  /** The host's own name for it, for logs and reports. */
  hostName: string;
  host: HostProcess;
  sessionId: string;
  /** For a shell line that has a folder of its own, that folder. */
  cwd: string;
  transcriptPath: string;
  /** The same through a turn's retries. */
  promptId: string;
  /** Set inside a subagent. */
  agentId: string;
  agentType: string;
  /** Of kind `other`, with no name, when the event is about no call. */
  call: ToolCall;
  callId: string;
  /** To compare calls by. `attempt` leaves out how a command is described, and `action` also how long it may take. */
  identity: { attempt: object; action: object };
  /** How the call ended, or null. */
  result: "succeeded" | "failed" | "interrupted" | null;
  /** Whoever wrote it: the host also sends one for a finished background task. */
  prompt: string;
  /** What the user typed, or null for any other event and for a prompt that the host made up. */
  typedPrompt: string | null;
  /** The last text block of the answer, which may be missing: gates use `context.message()`. */
  lastMessage: string;
  /** Set at a stop that follows a refused one. */
  isRetry: boolean;
  cause: Cause | null;
  apiError: { category: string; details: string };
  /** The event as the host wrote it, to hand on to a user's own program. */
  hostText(): string;
}

/** What all the gates together say to an event. With every text "" it is a pass. */
export interface Answer {
  refusal: string;
  /** Leaves a call to the user, unless there is a refusal too. */
  question: string;
  /** For the model. */
  context: string;
  /** For the user. */
  notice: string;
}

/** How one host talks to its hooks. */
export interface HookProtocol {
  /** Set when a hook can be left to run while the host goes on. */
  hasAsync?: true;
  /** Refuses a payload of the wrong shape. */
  decode(payload: unknown, env: (name: string) => string | undefined): HookEvent;
  /** What to print as JSON, or null for silence. `event` is null when the payload could not be read. */
  encode(event: HookEvent | null, answer: Answer): object | null;
  /** How many characters of context the event takes. */
  contextRoom(event: HookEvent): number;
  /** The host's events that serve these, each with its tools or causes, in which `*` is any text. None means all. */
  hooksFor(interests: Interests): Record<string, string[]>;
  /** Why a gate with these interests could not do its work here, as a clause about the host, or null. */
  whyNotServed?(interests: Interests): string | null;
  /** For a hook that names its scope and not its gates: those that `install` has listed there. */
  installedGates?(scope: Scope, event: HookEvent): Promise<string[]>;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isWanted(interests: Interests, { name, cause, call }: HookEvent): boolean {
  const only = name === "other" ? undefined : interests[name];
  const fits = (one: string): boolean =>
    one === cause || one === call.kind ||
    (call.kind === "mcp" && one.startsWith("mcp:") && call.tool.endsWith(one.slice("mcp:".length)));
  return only !== undefined && (only.length === 0 || only.some(fits));
}
