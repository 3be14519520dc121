import type { SettingsReview } from "../../host/harness/faults.ts";
import type { Harness } from "../../host/harness/harness.ts";
import type { View } from "../../host/harness/views.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Finding } from "./finding.ts";
import type { Document } from "./markdown/document.ts";
import type { Repository } from "./project/repository.ts";

/** All that a check is given. It runs none of the project's programs and writes nothing. */
export interface LintInput {
  harness: Harness;
  /** What each host in use loads. The first is the current host's, which is `harness`. */
  views: readonly View[];
  ledger: Ledger;
  /** Every Markdown instruction file, the user's and a parent's too. */
  documents: readonly Document[];
  /** Null when the project's files cannot be listed. */
  repository: Repository | null;
  settings: SettingsReview;
  /** The gates that run, by the scope of the settings that hold them. */
  installed: readonly { scope: string; gates: readonly string[] }[];
  /** Tells the user that something was not checked. `why` is a whole sentence. */
  skip(check: string, why: string): void;
}

/** What holds for every finding of a kind. */
export interface Kind {
  /** One line, with no full stop. */
  summary: string;
  /** The line says something false, so `trim` spends no run on it. Its check also reads what `trim` has moved. */
  isFalse?: true;
  /** The remedy takes out no words of a rule, so it is given for a safety rule or a pinned one too. */
  isAboutForm?: true;
}

export interface Check {
  /** Every kind that `find` reports, by its name. */
  kinds: Record<string, Kind>;
  find(input: LintInput): Finding[] | Promise<Finding[]>;
}
