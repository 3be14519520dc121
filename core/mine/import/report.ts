/** What an import added, whatever it read. */
export interface ImportReport {
  /** The new rules. `from` is the id that one had. */
  rules: { id: string; from: string; scope: string; status: string; text: string }[];
  /** Rules that an earlier import brought. They are left as they now are. */
  unchanged: number;
  quotes: number;
  remarks: number;
  transcripts: number;
  /** Why a rule was left out, for each that was. */
  skipped: string[];
  warnings: string[];
}
