// Seeded synthetic transcripts. Their wording comes from small templates, so they suit checks of speed, memory and
// parsing; recall measured on them says little about real users.
import { dirname, join } from "@std/path";
import { Dice } from "./transcripts/dice.ts";
import { SessionFile } from "./transcripts/session_file.ts";
import { useTool } from "./transcripts/tools.ts";
import { CORRECTIONS, DECOYS, DETAILS, MACHINE, NODS, PROJECTS, TASKS } from "./transcripts/wording.ts";

type CorrectionKind = keyof typeof CORRECTIONS | "repeated";
type PromptKind = CorrectionKind | "task" | "decoy" | "nod";

/** One thing that the human said, whichever records carry it. */
interface TruePrompt {
  session: string;
  /** `decoy` is an ordinary request with a correction's words in it. */
  kind: PromptKind;
  correction: boolean;
  text: string;
}

export interface Truth {
  bytes: number;
  /** The sessions' files. */
  paths: string[];
  subagentFiles: number;
  prompts: TruePrompt[];
  corrections: number;
  /** Calls that the model made, subagents' included. */
  toolCalls: number;
  denials: number;
  interrupts: number;
  machineMessages: number;
  malformedLines: number;
}

interface TranscriptOptions {
  seed?: number;
  /** Puts everything in one session. */
  oneFile?: boolean;
  /** The time of the first record. */
  start?: Date;
}

const REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

class History {
  readonly truth: Truth = {
    bytes: 0,
    paths: [],
    subagentFiles: 0,
    prompts: [],
    corrections: 0,
    toolCalls: 0,
    denials: 0,
    interrupts: 0,
    machineMessages: 0,
    malformedLines: 0,
  };

  constructor(readonly folder: string, readonly target: number, readonly dice: Dice) {}

  session(turns: number): void {
    const { dice, truth } = this;
    const [cwd, sessionId] = [dice.pick(PROJECTS), dice.uuid()];
    const path = join(this.folder, cwd.replace(/[^A-Za-z0-9]/g, "-"), `${sessionId}.jsonl`);
    const file = new SessionFile(path, { isSidechain: false, cwd, sessionId }, dice, truth);
    const queues = dice.chance(0.5);
    const said = { corrections: [] as string[], requests: [] as Set<string>[] };
    let owed: PromptKind | null = null;
    for (let turn = 0; turn < turns && (owed || truth.bytes < this.target); turn++) {
      const kind = owed ?? (turn === 0 ? "task" : this.#kind(said.corrections.length > 0));
      const text = this.#words(kind, said);
      const correction = kind === "repeated" || kind in CORRECTIONS;
      truth.prompts.push({ session: sessionId, kind, correction, text });
      if (correction) truth.corrections++;
      if (queues) file.queue(text);
      if (!queues || dice.chance(0.5)) file.prompt(text);
      file.assistant({ type: "thinking", thinking: dice.fill("Start from {f}."), signature: dice.hex(300) });
      for (let calls = dice.spread(1, 24); calls > 0; calls--) useTool(file, dice);
      owed = this.#ending(file, turn + 1 < turns, queues);
    }
    if (dice.chance(0.2) && truth.bytes < this.target) this.#subagent(file);
    if (dice.chance(0.05)) {
      file.line('{"isSidechain":false,"type":"assistant","message":{"content":[{"type":"text","text":"Next I');
      truth.malformedLines++;
    }
    file.close();
    truth.paths.push(path);
  }

  #kind(canRepeat: boolean): PromptKind {
    const roll = this.dice.roll();
    if (roll < 0.04 && canRepeat) return "repeated";
    return roll < 0.12 ? "explicit" : roll < 0.16 ? "implicit" : roll < 0.28 ? "nod" : roll < 0.33 ? "decoy" : "task";
  }

  #words(kind: PromptKind, said: { corrections: string[]; requests: Set<string>[] }): string {
    const { dice } = this;
    if (kind === "nod") return dice.pick(NODS);
    if (kind === "repeated") return dice.pick(["Again: ", "As I said: ", ""]) + dice.pick(said.corrections);
    if (kind === "task" || kind === "decoy") return this.#request(kind === "task" ? TASKS : DECOYS, said.requests);
    const text = dice.fill(dice.pick(CORRECTIONS[kind]));
    if (kind === "explicit" || kind === "implicit") said.corrections.push(text);
    return text;
  }

  /** A request unlike the session's recent ones, so that chance repeats do not drown the planted ones. */
  #request(templates: readonly string[], earlier: Set<string>[]): string {
    for (let tries = 0;; tries++) {
      const text = this.dice.fill(`${this.dice.pick(templates)} ${this.dice.pick(DETAILS)}`);
      const words = new Set(text.toLowerCase().match(/\w{4,}/g));
      const alike = (other: Set<string>): boolean => words.intersection(other).size >= 0.4 * words.union(other).size;
      if (tries < 50 && earlier.slice(-45).some(alike)) continue;
      earlier.push(words);
      return text;
    }
  }

  /** Ends a turn, and returns the kind of prompt that must answer it. */
  #ending(file: SessionFile, hasNext: boolean, queues: boolean): PromptKind | null {
    const { dice, truth } = this;
    const roll = hasNext ? dice.roll() : 1;
    if (roll < 0.025) {
      file.tool("Bash", { command: dice.fill("rm -r src/{n}") }, REJECTED, "User rejected tool use", true);
      file.user([{ type: "text", text: "[Request interrupted by user for tool use]" }]);
      truth.denials++;
      truth.interrupts++;
      return "afterDenial";
    }
    if (roll < 0.05) {
      file.user([{ type: "text", text: "[Request interrupted by user]" }]);
      truth.interrupts++;
      return "afterInterrupt";
    }
    file.assistant({ type: "text", text: dice.fill("The change is in {f}, with the {n} client stubbed out.") });
    if (dice.chance(0.15)) {
      const notification = dice.fill("<task-notification>\nThe {n} build went wrong\n</task-notification>");
      if (queues && dice.chance(0.5)) file.queue(notification);
      else file.user(dice.fill(dice.pick(MACHINE)));
      truth.machineMessages++;
    }
    return null;
  }

  #subagent({ path, common }: SessionFile): void {
    const agentId = this.dice.hex(17);
    const own = join(dirname(path), common.sessionId, "subagents", `agent-${agentId}.jsonl`);
    const file = new SessionFile(own, { ...common, isSidechain: true, agentId }, this.dice, this.truth);
    file.user(this.dice.fill("Look through the {n} code. Never edit, and don't guess."));
    for (let calls = this.dice.int(3, 15); calls > 0; calls--) useTool(file, this.dice);
    file.close();
    this.truth.subagentFiles++;
  }
}

/**
 * Writes a little over `megabytes` (10^6 bytes) of transcripts into a Claude config folder that has none, and returns
 * what they hold. The same arguments give the same bytes.
 */
export function makeTranscripts(
  configDir: string,
  megabytes: number,
  { seed = 1, oneFile = false, start = new Date("2026-01-05T09:00:00Z") }: TranscriptOptions = {},
): Truth {
  const folder = join(configDir, "projects");
  Deno.mkdirSync(configDir, { recursive: true });
  // This fails when there are transcripts already, which the counts would not describe.
  Deno.mkdirSync(folder);
  const dice = new Dice(seed, start.getTime());
  const history = new History(folder, megabytes * 1e6, dice);
  while (history.truth.bytes < history.target) {
    history.session(oneFile ? Infinity : dice.spread(3, 45));
    dice.clock += dice.int(1, 6) * 3_600_000;
  }
  return history.truth;
}
