import type { Check } from "../check.ts";

const BAN =
  /^(?:never|do not|don't|no|avoid) (?:ever )?(?:(?:use|using|run|running|write|open|create) )?(?:an? |any |the )?/;
const EVERYWHERE = / (?:anywhere|ever|at all|in (?:any |your )?(?:text|prose|output|answers|responses|writing|files))$/;

/** For each gate, the whole of what a ban may name. A rule that says more than its gate does is still needed. */
const BANNED: Record<string, RegExp> = {
  "no-em-dash": /^(?:em|en|long|em or en) ?dash(?:es)?$/,
  "credential-guard": /^(?:edit|modify|change|overwrite|to) (?:the |any )?\.env(?: files?)?$/,
  // Not "never force-push": the gate lets --force-with-lease through.
  "irreversible-guard": /^git push (?:force|f)(?: to (?:main|master))?$/,
  "no-third-party-pr": /^(?:prs?|pull requests?) (?:on|to|against) (?:a )?third party repo(?:s|sitory|sitories)?$/,
  "claim-gate": /^(?:claim|say) (?:that )?(?:the )?tests (?:pass|passed|are passing) without running them$/,
  "check-gate": /^(?:leave )?(?:merge )?conflict markers$/,
};

const DEMANDED: Record<string, RegExp> = {
  "explicit-subagent-model":
    /^(?:always )?(?:set|pass|name|specify) (?:an? |the )?(?:explicit )?model (?:explicitly )?(?:for|on|when \w+) (?:an? |every |each )?sub ?agents?(?: calls?)?$/,
};

function gateOf(rule: string, gates: readonly string[]): string | undefined {
  const words = rule.toLowerCase().replaceAll("\u2019", "'").replace(/[`*]|\(\p{Pd}\)|[.!]\**$/gu, "")
    .replace(/[\s-]+/g, " ").trim();
  const banned = BAN.test(words) ? words.replace(BAN, "").replace(EVERYWHERE, "") : "";
  return gates.find((gate) => BANNED[gate]?.test(banned) || DEMANDED[gate]?.test(words));
}

/** Rules in English that say no more than an installed gate enforces. */
export const enforcedRules: Check = {
  kinds: { "enforced": { summary: "A rule that a gate or a linter enforces" } },
  find: ({ documents, installed }) =>
    documents.flatMap(({ name: file, piece, rules }) => {
      // The user's and a parent's rules also serve projects that have other gates.
      const gates = installed.flatMap(({ scope, gates }) => piece.scope === "project" || scope === "user" ? gates : []);
      const remedy = "Delete the rule, unless others who read this file lack the gate.";
      return rules.flatMap(({ line, text }) => {
        const gate = gateOf(text, gates);
        return gate ? { file, line, kind: "enforced", message: `The ${gate} gate already enforces this.`, remedy } : [];
      });
    }),
};
