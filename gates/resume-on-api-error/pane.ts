import { delay } from "@std/async/delay";
import { Refusal } from "../../core/base/errors.ts";
import { runProcess } from "../../core/base/process/spawn.ts";

/** A tmux pane or a screen window. */
export interface Pane {
  /** The tmux pane's id, or the screen session's name. */
  name: string;
  /** What it shows. From tmux, with the escapes for colour and style. */
  read(): Promise<string>;
  /** Sends exactly these characters. */
  send(text: string): Promise<void>;
}

async function run(argv: string[], stdin?: string): Promise<string> {
  const { code, stdout, stderr } = await runProcess(argv, { stdin, timeoutMs: 10_000 });
  if (code !== 0) throw new Refusal(`${argv[0]} failed: ${stderr || stdout}`);
  return stdout;
}

function tmuxPane(id: string): Pane {
  const buffer = `trimwrit-${Deno.pid}`;
  return {
    name: id,
    read: () => run(["tmux", "capture-pane", "-p", "-e", "-t", id]),
    // Unlike send-keys, a buffer is not parsed, is not taken by copy mode and does not reach synchronised panes.
    send: async (text) => {
      await run(["tmux", "load-buffer", "-b", buffer, "-", ";", "paste-buffer", "-d", "-b", buffer, "-t", id], text);
    },
  };
}

function screenWindow(session: string, window: string): Pane {
  const command = ["screen", "-S", session, "-p", window, "-X"];
  return {
    name: session,
    read: async () => {
      const file = Deno.makeTempFileSync({ prefix: "trimwrit-" });
      try {
        await run([...command, "hardcopy", file]);
        // The command returns before the session has carried it out.
        await delay(500);
        return Deno.readTextFileSync(file);
      } finally {
        Deno.removeSync(file);
      }
    },
    // Screen expands $, ^ and \ in a word, and takes only short commands.
    send: async (text) => {
      for (const piece of text.match(/.{1,100}/gsu) ?? []) {
        await run([...command, "stuff", piece.replace(/[\\^$]/g, "\\$&")]);
      }
    },
  };
}

/** The pane that this process was started from. With one multiplexer inside the other, the inner one's. */
export async function ownPane(): Promise<Pane> {
  const { TMUX, TMUX_PANE, STY, WINDOW = "0" } = Deno.env.toObject();
  if (TMUX && TMUX_PANE) {
    const front = STY ? await run(["tmux", "display-message", "-p", "-t", TMUX_PANE, "#{pane_current_command}"]) : "";
    if (!/^screen/i.test(front)) return tmuxPane(TMUX_PANE);
  }
  if (!STY) throw new Refusal("this is neither a tmux pane nor a screen window");
  return screenWindow(STY, WINDOW);
}
