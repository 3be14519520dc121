import { Refusal } from "../../core/base/errors.ts";
import { scanTranscripts } from "../../core/mine/scan/scan.ts";

export default function scan({ args: [transcript] }: { args: string[] }): void {
  const [unreadable] = scanTranscripts({ only: transcript }).unreadable;
  if (unreadable !== undefined) throw new Refusal(`the transcript could not be read: ${unreadable}`);
}
