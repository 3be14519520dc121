// The checks that a candidate passes before anything is written.
import * as v from "valibot";
import { excerpt } from "../../base/text.ts";
import { describeIssue } from "../../base/validate.ts";
import type { Project } from "../../base/git/project.ts";
import { isRecord } from "../../host/event.ts";
import type { Stamp } from "../../host/transcript/entry.ts";
import { projectAt, SessionIndex } from "../sessions.ts";
import { checkQuotes, QUOTE_FAULTS } from "../quotes.ts";
import { Candidate } from "./candidate.ts";
import { checkCase, type CheckedCase } from "./case.ts";

/** Words that the user did say. */
export interface Said extends Pick<Stamp, "session" | "uuid"> {
  quote: string;
  at: string;
  project: Project;
}

export interface Admitted {
  candidate: Candidate;
  /** One for each message, of which there is at least one. */
  said: Said[];
  checked: CheckedCase;
}

interface Rejected {
  text: string;
  reason: string;
}

function parse(raw: unknown): Candidate | Rejected {
  const result = v.safeParse(Candidate, raw);
  if (result.success) return result.output;
  const text = isRecord(raw) && typeof raw.rule === "string" ? excerpt(raw.rule, 200) : "";
  return { text, reason: describeIssue(result.issues[0]) };
}

/** One result for each candidate, in order. A single bad quote rejects it. */
export async function admit(raws: readonly unknown[], signal: AbortSignal): Promise<(Admitted | Rejected)[]> {
  const parsed = raws.map(parse);
  const citations = parsed.flatMap((each) => "reason" in each ? [] : each.quotes);
  const index = new SessionIndex();
  const checks = new Map(checkQuotes(citations, { index }).map((check, at) => [citations[at]!, check]));

  async function admitOne(candidate: Candidate): Promise<Admitted | Rejected> {
    const said = new Map<string, Said>();
    for (const citation of candidate.quotes) {
      const [{ quote }, check] = [citation, checks.get(citation)!];
      const reject = (why: string): Rejected => ({ text: candidate.rule, reason: `"${excerpt(quote, 60)}" ${why}` });
      if (check.fault !== null) return reject(QUOTE_FAULTS[check.fault]);
      const { uuid, time: at, cwd, session } = check.said;
      // A queued prompt has no folder of its own.
      const project = cwd ? projectAt(cwd) : index.project(citation.session);
      if (project === null) return reject("is from a session that does not name its folder");
      if (!said.has(uuid || at)) {
        said.set(uuid || at, { quote, uuid, at, session: session || citation.session, project });
      }
    }
    return { candidate, said: [...said.values()], checked: await checkCase(candidate, signal) };
  }

  const results: (Admitted | Rejected)[] = [];
  for (const each of parsed) results.push("reason" in each ? each : await admitOne(each));
  return results;
}
