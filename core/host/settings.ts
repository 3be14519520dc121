// A host's settings, as far as hooks go, in the same terms for every host.
export const SCOPES = ["user", "project", "local"] as const;
export type Scope = typeof SCOPES[number];

/** The gates to run on one event. */
export interface Hook {
  /** In the host's own names, as `only` is. */
  event: string;
  gates: string[];
  /** Tools or causes, in which `*` stands for anything. Empty for all. */
  only: string[];
  /** 0 for no limit of its own. */
  timeoutSeconds: number;
  /** Set when the host is not to wait for it. */
  async?: true;
}

/** A hook that `install` wrote. */
export interface Handler extends Hook {
  /** The launcher that it names, or null when it names no path of one machine. */
  launcher: string | null;
}

/** The command lines of hooks, and the plugins as `name@marketplace`. */
export interface Enforcers {
  commands: string[];
  plugins: string[];
}

/** What the settings that apply in a project come to. */
export interface Settings {
  /** Those that exist, weakest first. One with a `fault` is skipped whole. */
  files: { scope: Scope | "managed"; path: string; fault: string | null }[];
  /** The key and file that stop the hooks of users, projects and plugins from running, or null. */
  hooksOff: string | null;
  configured: Enforcers;
  /** Those of `configured` that `hooksOff` leaves. */
  running: Enforcers;
  /** How long transcripts are kept. */
  keptDays: number;
  /** Our hooks that the host skips until the user has trusted them. */
  untrusted?: { path: string; events: string[]; fix: string }[];
}

export interface Switches {
  /** Our handlers, as `GATE at EVENT`, and our plugins. */
  on: string[];
  off: string[];
  /** The hooks that it trusts, ours or not. Only the user may add one. */
  trusted?: string[];
  /** Why none of the file's handlers can be counted on. */
  fault: string | null;
}

/** Reads and writes one host's hooks. What takes a file's text refuses one that is not settings. */
export interface Installer {
  settingsFile(scope: Scope, projectDir: string): string;
  readSettings(projectDir: string, managedDir?: string): Settings;
  handlersIn(text: string, source: string): Handler[];
  /** The text with these as our only hooks. `notes` gains, and later supplies, what gives the original bytes back. */
  withHooks(text: string, source: string, hooks: Hook[], portable: boolean, notes: Record<string, string>): string;
  /** The command line of every hook in the text, ours or not. */
  commandsIn(text: string | null, source: string): string[];
  /** It refuses nothing. */
  switchesIn(text: string, path: string): Switches;
  /** A warning when this edit of ours stops the user's own hooks until they are trusted again, or null. */
  noteOnMoved?(before: string, after: string, path: string): string | null;
  /** What the host would start for a handler that runs these gates. */
  argvFor(gates: readonly string[], portable: boolean): string[];
}
