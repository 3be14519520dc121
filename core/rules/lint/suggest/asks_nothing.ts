import { excerpt, oneLine } from "../../../base/text.ts";
import type { Node } from "../../units/nodes.ts";
import { cut, type Lines } from "../finding.ts";
import { textOf } from "../markdown/document.ts";
import { insists, orders, plainSentences } from "./orders.ts";
import { isTop, type Section } from "./outline.ts";
import { type Proposal, type Source, withIntroduction } from "./source.ts";

const OPENER =
  /^(?:this (?:file|document|guide|page)|these instructions|the purpose of this (?:file|document) is to) (?:is (?:meant|intended|here) to )?(?:provides?|gives?|offers?|contains?|helps?|guides?|serves as|holds?)\b/i;
const READER = /\b(?:claude|codex|gemini|copilot|cursor|agents?|assistants?|AI|LLMs?)\b/i;
/** It goes on to say something: which file to edit, what wins, where it holds. */
const SAYS_MORE = /[`;]|\b(?:only|not|instead|except|overrid|preced|edit|symlink|generated|see|which|but)/i;
const STAMP =
  /^(?:(?:last|date) (?:updated?|modified|reviewed|revised|edited)(?: on| at)?|(?:updated|generated)(?: on| at|:)|最[后後終]更新\p{L}{0,2}|更新(?:时间|日期|日))[:：\s]/iu;
const DATE_WORD =
  /\b(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}|st|nd|rd|th|at|am|pm)\b|\b[A-Z]{1,4}\b|[年月日]/gi;
/** Only the person at the keyboard can type these. */
const HUMAN_TIP =
  /^(?:tip: )?(?:(?:type|use|run) `?\/(?:clear|compact|cost|resume|rewind|model|vim|context)\b|(?:press|hit) `?(?:esc(?:ape)?|shift ?\+ ?tab|#)`? .{0,60}\b(?:claude|plan mode|auto-accept))/i;
const FAREWELL = /^(?:happy (?:coding|hacking)|good luck|thanks? (?:you )?for (?:contributing|reading))\W*$/i;

const SECTIONS: [title: RegExp, why: string][] = [
  [/^(?:table of )?contents$/i, "lists the headings of a file that the agent reads whole"],
  [
    /^(?:change ?log|recent (?:changes|updates)|(?:version|revision|update|change) history|变更记录|更新日志|変更履歴)(?: \(.*\))?$/i,
    "is a log of past changes, which git has",
  ],
  [/^(?:acknowledge?ments|credits|star history|sponsors)$/i, "is for people who visit the project"],
];

function isStamp(words: string): boolean {
  const rest = words.replace(STAMP, "");
  return rest !== words && /\d/.test(rest) &&
    !/\p{L}/u.test(rest.replace(/(\d)(\p{L})/gu, "$1 $2").replace(DATE_WORD, ""));
}

function whyItAsksNothing({ kind, numbered }: Node, text: string): string | null {
  if (!["paragraph", "quote", "item"].includes(kind) || numbered || text.length > 300) return null;
  const words = oneLine(text.replace(/^\s*[-+*>] /, "").replace(/[*_]|\p{Extended_Pictographic}/gu, ""));
  if (isStamp(words)) return "says when the file was changed, which git knows";
  if (/[.!?] \S/.test(words) || words.endsWith(":")) return null;
  if (OPENER.test(words) && READER.test(words) && !SAYS_MORE.test(words) && !orders(words)) {
    return "only says what the file is for";
  }
  if (HUMAN_TIP.test(words)) return "is a tip for the person at the keyboard: the agent cannot type it";
  return FAREWELL.test(words) ? "is a greeting" : null;
}

/** A list of links to headings, or of dated entries. A section on how to keep a change log gives orders instead. */
function isRecord(section: Section, text: string): boolean {
  const body = text.slice(text.indexOf("\n"));
  if (/contents/i.test(section.title)) return body.split("\n").every((line) => !line.trim() || line.includes("](#"));
  const isLog = SECTIONS[1]![0].test(section.title);
  return (!isLog || /\b\d{4}-\d\d|\d\.\d+\.\d|\b\d{3}-[a-z]/.test(body)) && !insists(body) &&
    !plainSentences(body).some((sentence) =>
      orders(sentence) && !/^(?:add|update|implement) (?!.*\b(?:entry|every|each|here)\b)/i.test(sentence)
    );
}

/** Text that neither orders anything nor says anything about the project. */
export function asksNothing({ lines, sections }: Source): Proposal[] {
  const propose = (range: Lines, subject: string, why: string): Proposal => ({
    kind: "asks-nothing",
    message: `"${excerpt(subject, 60)}" ${why}.`,
    remedy: "Delete it.",
    change: cut(range),
  });
  return sections.flatMap((section) => {
    const [, why] = !isTop(section) && SECTIONS.find(([title]) => title.test(section.title)) || [];
    if (why && isRecord(section, textOf(lines, section))) return [propose(section, section.title, why)];
    return section.body.flatMap((node) => {
      const text = textOf(lines, node);
      const why = whyItAsksNothing(node, text);
      return why ? [propose(withIntroduction(section, node, node), text, why)] : [];
    });
  });
}
