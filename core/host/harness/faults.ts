// What only a host can say is wrong with a harness.
import type { LoadedPiece, Unreadable } from "./piece.ts";

/** What is wrong, and what to do about it. Each is one or more whole sentences. */
export interface Fault {
  message: string;
  remedy: string;
}

export interface HostFinding extends Fault {
  /** In `displayPath` form. */
  file: string;
  /** From 1. */
  line: number;
  kind:
    | "file-never-loaded"
    | "scope-ignored"
    | "cut-off"
    | "sent-as-text"
    | "dead-hook"
    | "broken-hook"
    | "dead-permission"
    | "unreadable";
}

/** An instruction file, with the folder that it speaks of. */
export interface InstructionFile {
  piece: LoadedPiece;
  folder: string;
  text: string;
}

export interface SettingsReview {
  findings: HostFinding[];
  unreadable: Unreadable[];
  /** Set when text that is moved to a skill or a scoped rule might not load there. */
  restrictsLoading: boolean;
  /** Set when the project's shared settings name plugins, which this machine may lack. */
  namesPlugins: boolean;
}

export interface HostChecks {
  /** Files that are written for the host, and that it loads never, or always when they were meant for some paths. */
  loadingFaults(dir: string, files: readonly InstructionFile[]): HostFinding[];
  /** With `ci`, programs outside the project are not looked for. */
  reviewSettings(dir: string, ci: boolean): SettingsReview;
}

/** For a host whose hooks and permissions lint does not read. */
export function unreviewed(): SettingsReview {
  return { findings: [], unreadable: [], restrictsLoading: false, namesPlugins: false };
}
