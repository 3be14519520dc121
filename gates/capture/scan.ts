import { scanTranscripts } from "../../core/mine/scan/scan.ts";

export default function scan({ args: [transcript] }: { args: string[] }): void {
  scanTranscripts({ only: transcript });
}
