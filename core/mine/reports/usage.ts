import { basename, join } from "@std/path";
import { compareText } from "../../base/text.ts";
import { ifReachable } from "../../base/errors.ts";
import type { Entry } from "../../host/transcript/entry.ts";
import { everyTranscript, readTranscript } from "../../host/transcript/every_host.ts";
import type { Tools } from "../../host/host.ts";
import { entriesOf, kindOf } from "../../base/store/folders.ts";
import { readText } from "../../base/store/files.ts";
import { readHead } from "../../host/harness/harness.ts";
import { host } from "../../host/registry.ts";

interface Use {
  name: string;
  uses: number;
  sessions: number;
  /** ISO 8601. */
  last: string;
}

/** Each list has the most used first. */
export interface Usage {
  sessions: number;
  /** The time of the oldest use, or null: transcripts expire, so nothing is known of what came before. */
  since: string | null;
  skills: Use[];
  agents: Use[];
  tools: Use[];
}

type Kind = "skills" | "agents" | "tools";

function usesIn(entry: Entry, tools: Tools): [Kind, string][] {
  if (entry.kind === "skill") return entry.name ? [["skills", entry.name]] : [];
  if (entry.kind !== "call") return [];
  const { call } = entry;
  const tool: [Kind, string] = ["tools", call.name];
  return call.kind === "subagent" ? [tool, ["agents", call.agent || tools.defaultAgent]] : [tool];
}

/** How often each skill (typed or chosen by the model), agent and tool has fired, in subagents too. */
export function countUsage(project?: string): Usage {
  const counts = new Map<string, { kind: Kind; name: string; uses: number; sessions: Set<string>; last: string }>();
  const seen = new Set<string>();
  const files = everyTranscript({ project, subagents: true });
  let since: string | null = null;
  for (const { path, session, host } of files) {
    ifReachable(() => {
      for (const entry of readTranscript(path, { outputs: false })) {
        const uses = usesIn(entry, host.tools);
        if (uses.length === 0) continue;
        // Resumed and forked files copy records, ids included.
        const id = entry.kind === "call" ? entry.id : entry.uuid && `${entry.uuid} ${uses[0]}`;
        if (id !== "" && seen.has(id)) continue;
        seen.add(id);
        if (entry.time && (since === null || entry.time < since)) since = entry.time;
        for (const [kind, name] of uses) {
          const count = counts.get(`${kind} ${name}`) ?? { kind, name, uses: 0, sessions: new Set(), last: "" };
          count.uses++;
          count.sessions.add(session || entry.session);
          if (entry.time > count.last) count.last = entry.time;
          counts.set(`${kind} ${name}`, count);
        }
      }
    });
  }
  const listOf = (wanted: Kind): Use[] =>
    [...counts.values()].filter(({ kind }) => kind === wanted)
      .map(({ name, uses, sessions, last }) => ({ name, uses, sessions: sessions.size, last }))
      .sort((a, b) => b.uses - a.uses || compareText(a.name, b.name));
  const sessions = files.filter(({ agentId }) => !agentId).length;
  return { sessions, since, skills: listOf("skills"), agents: listOf("agents"), tools: listOf("tools") };
}

/** The skills and agents of this project and of the user that never fired. */
export function neverFired(usage: Usage, projectDir: string): { skills: string[]; agents: string[] } {
  const idle = (kind: "skills" | "agents"): string[] => {
    const fired = new Set(usage[kind].map(({ name }) => name));
    const folders = [join(projectDir, host.projectFolder, kind), join(host.userDir(), kind)];
    const names = folders.flatMap((folder) =>
      (entriesOf(folder) ?? []).flatMap((entry) => {
        const file = kind === "skills" ? join(folder, entry.name, "SKILL.md") : join(folder, entry.name);
        if (!file.endsWith(".md") || kindOf(file) !== "file") return [];
        const name = basename(entry.name, ".md");
        // The client may record a use under the name that the front matter declares.
        return fired.has(name) || fired.has(readHead((readText(file) ?? "").trimStart()).name || name) ? [] : [name];
      })
    );
    return [...new Set(names)].sort(compareText);
  };
  return { skills: idle("skills"), agents: idle("agents") };
}
