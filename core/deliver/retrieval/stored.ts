// What the rule index keeps beside its terms. A hook loads this, so keep its imports light.
import type { Stamps } from "../../base/store/cache.ts";

/** A rule on its way to the model. */
export interface Delivered {
  /** Its name in the catalog. */
  id: string;
  uid: string;
  /** As the model should read it. */
  text: string;
  /** Proposed by the agent, and not yet approved. */
  provisional: boolean;
  /** Its trigger, if it may be named by that alone. A deferred rule's is before the model already. */
  when?: string;
}

/** Rules by their place in the index, under the globs of `paths`. `base` is where those start, or null for anywhere. */
export interface PathScope {
  glob: string;
  base: string | null;
  positions: number[];
}

/** An empty list stands for any mode, or any phase. */
export interface WorkScope {
  modes: string[];
  phases: string[];
  position: number;
}

/** What the index was built from. */
export interface Sources {
  key: string;
  projectDir: string;
  files: Stamps;
  /** What could not be read, as sentences. */
  problems: string[];
}

/** Under the state folder. */
export const FOLDER = "rule-index";

export const KEYS = { sources: "@sources", floor: "@floor", paths: "@paths", work: "@work" } as const;

export function ruleKey(position: number): string {
  return `@${position}`;
}
