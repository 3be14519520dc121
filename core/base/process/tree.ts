import { attempt } from "../errors.ts";
import { command } from "./command.ts";
import { PLATFORM, type Platform } from "../platform.ts";

interface Entry {
  pid: number;
  parent: number;
  marked: boolean;
}

/** The processes that one call started, directly or not. */
export class ProcessTree {
  readonly #members = new Set<number>();

  /** `mark` is a variable for the first process. Descendants inherit it, which finds those whose parent has gone. */
  constructor(
    readonly mark: string = `TRIMWRIT_TREE_${crypto.randomUUID().slice(0, 8)}`,
    private readonly platform: Platform = PLATFORM,
  ) {}

  /** Signals the first process, which is still running. Windows has no gentle signal, and ends the whole tree at once. */
  stop(root: number, signal: Deno.Signal): void {
    if (this.platform.processes === "taskkill") {
      attempt(() => command(["taskkill", "/T", "/F", "/PID", `${root}`], {}, this.platform).outputSync());
    } else this.#survey(root);
    send(root, this.platform.posix ? signal : "SIGKILL");
  }

  /** Notes the present members, so that they are still known once `root` has gone. */
  #survey(root?: number): void {
    if (root !== undefined) this.#members.add(root);
    const table = this.platform.processes === "proc" ? procTable(this.mark) : psTable(this.mark);
    const children = Map.groupBy(table, ({ parent }) => parent);
    for (const { pid, marked } of table) if (marked) this.#members.add(pid);
    for (const member of this.#members) for (const { pid } of children.get(member) ?? []) this.#members.add(pid);
  }

  /** Kills every member. They are frozen first, so that none can start another in between. */
  kill(): void {
    // Windows shows no other process's variables, and soon gives the id of one that has ended to another.
    if (this.platform.processes === "taskkill") return;
    for (let known = -1; known < this.#members.size; this.#survey()) {
      known = this.#members.size;
      for (const pid of this.#members) send(pid, "SIGSTOP");
    }
    for (const pid of this.#members) send(pid, "SIGKILL");
    this.#members.clear();
  }
}

/** For a process that outlives its parent to stop the parent's tree. Its input closes however the parent dies. */
export async function killWhenInputEnds(mark: string): Promise<void> {
  // A terminal sends these to the parent and to us alike.
  for (const signal of ["SIGINT", "SIGQUIT", "SIGHUP"] as const) {
    attempt(() => Deno.addSignalListener(signal, () => {}));
  }
  const pid = Number(await new Response(Deno.stdin.readable).text());
  if (!mark.startsWith("TRIMWRIT_TREE_") || !(pid > 1)) return;
  const tree = new ProcessTree(mark);
  tree.stop(pid, "SIGSTOP");
  tree.kill();
}

/** Signals a process that may have just ended. */
export function send(pid: number, signal: Deno.Signal): void {
  attempt(() => Deno.kill(pid, signal));
}

/** Slim Linux images have no `ps`. A process older than this one cannot be ours, and is left out. */
function procTable(mark: string): Entry[] {
  const status = (pid: string): { parent: number; started: number } => {
    const text = Deno.readTextFileSync(`/proc/${pid}/stat`);
    const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
    return { parent: Number(fields[1]), started: Number(fields[19]) };
  };
  const since = status("self").started;
  return [...Deno.readDirSync("/proc")].flatMap(({ name }) => {
    const found = /^\d+$/.test(name) ? attempt(() => status(name)) : undefined;
    if (found === undefined || found.started < since) return [];
    const marked = attempt(() => Deno.readTextFileSync(`/proc/${name}/environ`).includes(`${mark}=`)) ?? false;
    return [{ pid: Number(name), parent: found.parent, marked }];
  });
}

function psTable(mark: string): Entry[] {
  const args = ["-x", "-E", "-ww", "-o", "pid=", "-o", "ppid=", "-o", "command="];
  const output = attempt(() => command(["/bin/ps", ...args], {}).outputSync().stdout);
  return new TextDecoder().decode(output).split("\n").filter(Boolean).map((line) => {
    const [pid, parent] = line.trim().split(/\s+/, 2);
    return { pid: Number(pid), parent: Number(parent), marked: line.includes(`${mark}=`) };
  });
}
