// Picks a mode from how a prompt opens. A prompt of no clear shape picks none.
import type { Mode } from "./state.ts";

const READ_CHARACTERS = 600;
const READ_SENTENCES = 4;

const COURTESY =
  /^(?:(?:please|ok|okay|now|next|then|also|hi|hey|just|let's|lets|go ahead and|help me|(?:can|could|would|will) you|(?:i|we)(?: want| need| would like|'d like)(?: you)? to),? )+/;

const FAILURE = /\b(?:bugs?|crash\w*|fail\w*|errors?|exceptions?|broken|regression|hangs?|flaky|throw\w*|traceback)\b/;
const TALK = /^\w+ (?:me|us|up|sure|sense|sentences?|(?:an? |the )?(?:summary|poem|email|explanation|overview|list))\b/;
/** Orders that sound like building, and write no source. */
const CHORE =
  /^(?:(?:create|write|update) (?:an? |the |my )?(?:new |draft )?(?:pr|pull request|commit|branch|tag|issue|worktree)(?: message| description)?(?=$|[.,!]| (?:for|from|with|and|on|to|called|named)\b)|build (?:it|the project)(?=$|[.,!]| and (?:run|test)\b))/;
const NO_CHANGE =
  /\b(?:do not|don't|without) (?:chang|edit|modify|writ|touch)\w* (?:any(?:thing| code| files?)|code|files)\b/;

const OPENINGS: readonly (readonly [Mode, RegExp])[] = [
  ["debug", /^(?:debug|diagnose|troubleshoot|find the root cause)\b/],
  ["review", /^(?:review|code review|critique|look over)\b/],
  ["investigate", /^(?:investigate|research|explore|audit|survey|compare|trace|look into|find out|figure out)\b/],
  ["work", /^(?:add|implement|build|create|write|refactor|rewrite|rename|migrate|port|extend|replace|remove|fix) \S/],
  ["work", /^(?:update|change|convert|extract|introduce|integrate|upgrade|wire up|set up) \S/],
  ["conversation", /^(?:explain|describe|summari[sz]e|tell me|what (?:is|are|does|do)|what's|how (?:does|do|is))\b/],
];

function shapeOf(sentence: string): Mode | null {
  if (/^(?:(?:find|figure) out )?why\b/.test(sentence) && FAILURE.test(sentence)) return "debug";
  const mode = OPENINGS.find(([, opening]) => opening.test(sentence))?.[0] ?? null;
  return mode === "work" && (TALK.test(sentence) || CHORE.test(sentence)) ? null : mode;
}

export function routeOf(prompt: string): Mode | null {
  const text = prompt.slice(0, READ_CHARACTERS).split("```")[0]!.toLowerCase().replaceAll("\u2019", "'");
  const shapes = text.split(/[.!?]\s|\n/).map((sentence) => sentence.trim()).filter(Boolean).slice(0, READ_SENTENCES)
    .map((sentence) => shapeOf(sentence.replace(COURTESY, "")))
    .filter((mode) => mode !== "work" || !NO_CHANGE.test(text));
  // An order to build outweighs the questions around it.
  return shapes.find((mode) => mode === "work" || mode === "debug") ?? shapes.find(Boolean) ?? null;
}
