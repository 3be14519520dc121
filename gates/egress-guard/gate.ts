import type { Gate } from "../kit/gate.ts";
import { SETTINGS } from "./settings.ts";

/** The programs of senders.ts. */
const SENDER =
  /^(?:curl|wget|https?|xh|scp|rsync|ssh|s?ftp|nc|ncat|netcat|telnet|socat|gh|aws|gsutil|gcloud|rclone|python[\d.]*|node|bun|deno|ruby)$/;

const gate: Gate = {
  name: "egress-guard",
  summary: "Asks before a command sends data to a host that is not allowed",
  events: { beforeTool: ["shell"] },
  settings: SETTINGS,
  toleratesBadConfig: true,
  async concerns(_event, { analysis }): Promise<boolean> {
    const { commands, unreadable } = await analysis();
    return unreadable !== null ||
      commands.some(({ program, source }) =>
        SENDER.test(program) || source.includes("/dev/tcp/") || source.includes("/dev/udp/")
      );
  },
  load: () => import("./check.ts"),
};

export default gate;
