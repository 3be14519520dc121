// The usual calls by which code on an interpreter's command line or input sends a body.
import type { ShellCommand } from "../../core/base/shell/analysis.ts";
import { readCode } from "../../core/base/shell/code.ts";
import type { Sending } from "./web.ts";

/** The group is the address, when that is a string. */
const ALWAYS = /\b(?:requests|httpx|axios|HTTP)\.(?:post|put|patch)\w{0,5}\((?:f?"(\d+)")?/g;
const WITH_BODY = /\b(?:fetch|urlopen|Request)\((?:f?"(\d+)")?/g;

export function inlineCode({ args, stdin }: ShellCommand): Sending | null {
  const at = args.findIndex(({ text }) => /^(?:-[cep]|--eval|--print|eval)$/.test(text));
  const code = at !== -1 ? args[at + 1] : args.every(({ text }) => text.startsWith("-")) ? stdin : null;
  const { outline, strings } = readCode(code?.text ?? "");
  const calls = [
    ...outline.matchAll(ALWAYS),
    ...(/\bbody[:,}]|,data=/.test(outline) ? outline.matchAll(WITH_BODY) : []),
  ];
  if (calls.length === 0) return null;
  // An address that is not in the call is most likely in a variable nearby.
  const addresses = calls.every(([, string]) => string)
    ? calls.map(([, string]) => strings[Number(string)]!)
    : strings.filter((text) => /^https?:\/\//i.test(text));
  return { to: addresses.map((text) => ({ text, known: !/[${]/.test(text) })) };
}
