// What differs between Linux, macOS and Windows. Every hook loads this, so it imports nothing.

type Variables = Record<string, string>;

/** One system's ways. Code that takes one as a value can be tested for every system on any. */
export interface Platform {
  /** For facts that belong to another module, such as where a host keeps a file. */
  name: "linux" | "macos" | "windows";
  /** The language of an agent's commands, where its host does not choose one. */
  dialect: "bash" | "powershell";
  /** What a program's file adds to its name. */
  exe: "" | ".exe";
  /** Whether there are `/bin/sh`, file modes, and links that anyone may make. */
  posix: boolean;
  /** Whether two paths that differ in letter case usually name one file. */
  ignoresCase: boolean;
  /** The signals that ask a program to stop, and that it can listen for. */
  stopSignals: readonly ("SIGHUP" | "SIGINT" | "SIGTERM")[];
  /** What finds the processes that another one started. */
  processes: "proc" | "ps" | "taskkill";
  /** Starts a program in a session of its own, for Deno 1, which ignores `detached`. */
  newSession: readonly string[];
  /** With a file's path after it, opens that in the user's program for it. */
  opener: readonly string[];
  scheduler: "cron" | "launchd" | "task";
  /** Folders of the home that a scheduled job may not read without the user's leave. */
  guardedFolders: readonly string[];
  /** Without these a program finds no network, home or temporary folder. They hold no secret. */
  systemVariables: readonly string[];
}

export const LINUX: Platform = {
  name: "linux",
  dialect: "bash",
  exe: "",
  posix: true,
  ignoresCase: false,
  stopSignals: ["SIGHUP", "SIGINT", "SIGTERM"],
  processes: "proc",
  newSession: ["setsid"],
  opener: ["xdg-open"],
  scheduler: "cron",
  guardedFolders: [],
  systemVariables: [],
};

export const MACOS: Platform = {
  ...LINUX,
  name: "macos",
  ignoresCase: true,
  processes: "ps",
  newSession: ["/usr/bin/perl", "-MPOSIX", "-e", "POSIX::setsid(); exec @ARGV", "--"],
  opener: ["open"],
  scheduler: "launchd",
  guardedFolders: ["Desktop", "Documents", "Downloads", "Library/CloudStorage", "Library/Mobile Documents"],
};

export const WINDOWS: Platform = {
  name: "windows",
  dialect: "powershell",
  exe: ".exe",
  posix: false,
  ignoresCase: true,
  stopSignals: ["SIGINT"],
  processes: "taskkill",
  newSession: [],
  // `start` is a word of cmd.exe, which would read the path as code.
  opener: ["rundll32", "url.dll,FileProtocolHandler"],
  scheduler: "task",
  guardedFolders: [],
  systemVariables: [
    ...["SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMFILES", "PROGRAMDATA", "TEMP", "TMP"],
    ...["USERNAME", "USERPROFILE", "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA"],
  ],
};

/** The one that this program runs on. */
export const PLATFORM: Platform = Deno.build.os === "windows" ? WINDOWS : Deno.build.os === "darwin" ? MACOS : LINUX;

/** A path as globs and git spell it. Only on Windows is a backslash a separator, and not part of a name. */
export function withSlashes(path: string, platform: Platform = PLATFORM): string {
  return platform.posix ? path : path.replaceAll("\\", "/");
}

/** Variables by the names that code looks for. Windows ignores their case, and spells one `Path`. The last one wins. */
export function byUsualNames(env: Variables, platform: Platform = PLATFORM): Variables {
  if (platform.posix) return env;
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value]));
}

/** A child's whole environment, with those of `ours` that the system needs. Windows knows TMPDIR by two other names. */
export function withSystemVariables(env: Variables, ours: () => Variables, platform: Platform = PLATFORM): Variables {
  if (platform.posix) return env;
  const given = byUsualNames(env, platform);
  const needed = Object.entries(byUsualNames(ours(), platform))
    .filter(([name]) => platform.systemVariables.includes(name));
  return { ...Object.fromEntries(needed), ...given, ...given.TMPDIR && { TEMP: given.TMPDIR, TMP: given.TMPDIR } };
}
