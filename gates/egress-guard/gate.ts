import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, GUARDED, setting } from "../kit/settings.ts";

const SETTINGS = {
  allow_hosts: setting("texts", [], "Hosts that data may go to besides this machine, such as *.example.com", GUARDED),
};

export type Config = ConfigOf<typeof SETTINGS>;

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
