// Clients of object stores. They count only when the destination is the store, so downloads pass.
import type { ShellCommand } from "../../core/base/shell/analysis.ts";
import { readOptions, valued } from "../../core/base/shell/options.ts";
import type { Sending } from "./web.ts";

const COPIES = new Set("cp mv sync rsync copy copyto move moveto rcat".split(" "));
const VALUED = "--endpoint-url --profile --region --project --config --exclude --include --filter --acl " +
  "--content-type --cache-control --storage-class --transfers --bwlimit";
const HOSTS = new Map([["s3", "s3.amazonaws.com"], ["gs", "storage.googleapis.com"]]);

/** `aws s3`, `gsutil`, `gcloud storage` and `rclone`, where the name of a remote stands for its host. */
export function storage({ program, args }: ShellCommand): Sending | null {
  const { has, value, operands } = readOptions(args, valued(VALUED));
  const verb = operands.findIndex(({ text }) => COPIES.has(text));
  if (verb === -1 || has("--dryrun", "--dry-run", "--help") || (program === "rclone" && has("-n"))) return null;
  // The first operand is the source, unless the data is the input.
  const targets = operands.slice(verb + (operands[verb]!.text === "rcat" ? 1 : 2));
  for (const { text, known } of targets) {
    const store = /^([\w .-]+):/.exec(text)?.[1];
    const host = program === "rclone" ? store : HOSTS.get(store ?? "");
    if (host) return { to: [value("--endpoint-url") ?? { text: host, known: known || program !== "rclone" }] };
  }
  return null;
}
