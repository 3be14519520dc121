import { count } from "../../core/base/text.ts";
import { countUsage, neverFired } from "../../core/mine/reports/usage.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson } from "../output.ts";
import { type Column, printTable } from "../table.ts";

const FIGURES: Column[] = [
  { title: "uses", align: "right" },
  { title: "sessions", align: "right" },
  { title: "last", gap: 2 },
];

export default defineCommand({
  details: "Also names the skills and agents, yours and this project's, that no transcript shows in use.",
  flags: { here: { type: "switch", help: "Only this project's sessions" }, json: JSON_FLAG },
  example: "trimwrit mine usage --here",
  run({ flags, root }): void {
    const usage = countUsage(flags.here ? root.dir : undefined);
    const idle = neverFired(usage, root.dir);
    if (flags.json) return printJson<"mine usage">({ ...usage, never_fired: idle });
    print(`${count(usage.sessions, "session")}${usage.since ? `, since ${usage.since.slice(0, 10)}` : ""}`);
    for (const kind of ["skills", "agents", "tools"] as const) {
      const rows = [
        ...usage[kind].map(({ name, uses, sessions, last }) => [name, `${uses}`, `${sessions}`, last.slice(0, 10)]),
        ...kind === "tools" ? [] : idle[kind].map((name) => [name, "0", "0", "never"]),
      ];
      if (rows.length === 0) continue;
      print();
      printTable([{ title: kind, width: 24 }, ...FIGURES], rows);
    }
  },
});
