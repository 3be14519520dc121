// An invented project in the formats of trimwrit 0.x: five corrections, three rules and their cases.
const AT = "2026-03-01T09:30:00-0500";

const TOPICS = [
  { tag: "emoji", corrections: ["0001", "0002"], name: "0002-no-emoji", patterns: ["[\\u2728\\u2705]"] },
  { tag: "apology", corrections: ["0003"], name: "0003-no-apology", patterns: ["sorry", "apolog", "my mistake"] },
  { tag: "jargon", corrections: ["0004", "0005"], name: "0005-no-jargon", patterns: ["synergy"] },
];

/** Its files. The rules are in `examples/CLAUDE.md`, with no closing markers, and no grader has examples. */
export function oldRoot(): Record<string, string> {
  const files: Record<string, string> = {};
  const [logged, later]: [object[], object[]] = [[], []];
  const amend = (id: string, field: string, value: string): object => ({ kind: "amend", id, at: AT, field, value });
  let rules = "# Notes\n";
  for (const { tag, corrections, name, patterns } of TOPICS) {
    const number = name.slice(0, 4);
    const [rule, consequence] = [`R${number}`, `a customer complained of ${tag}`];
    const unset = { consequence: null, session: null, source: "manual", case: null, rule: null, promoted: null };
    logged.push(...corrections.map((id) => ({ kind: "correction", id, at: AT, text: `no ${tag}`, tag, ...unset })));
    const route = corrections.length > 1 ? "counter" : "important";
    later.push(
      amend(number, "case", number),
      { kind: "promotion", at: AT, tag, rule, route, consequence, corrections },
      ...corrections.flatMap((id) => [amend(id, "promoted", rule), amend(id, "rule", rule)]),
      // Each time a case was written again, 0.x repeated this line.
      amend(number, "case", number),
    );
    rules += `\n<!-- trimwrit: ${rule} case ${number}, 2026-03-01: ${consequence} -->\nWrite no ${tag}.\n`;
    files[`evals/${name}/prompt.md`] =
      `---\nname: ${name}\ndescription: no ${tag}\ntags: [${tag}]\nruns: 3\nmax_turns: 3\n---\n\nGreet a customer.\n`;
    for (const [index, pattern] of patterns.entries()) {
      const grader = `forbids-${tag}-${index + 1}`;
      files[`evals/${name}/graders/${grader}.md`] = `---\ntype: regex\nname: ${grader}\npattern: '${pattern}'\n` +
        `match: not_contains\nflags: i\ntarget: last_message\n---\n\nFrom correction ${number}: no ${tag}\n`;
    }
  }
  const ledger = [...logged, ...later].map((row) => `${JSON.stringify(row).replace(/(":|,(?="))/g, "$1 ")}\n`);
  return { ...files, "examples/CLAUDE.md": rules, ".trimwrit/ledger.jsonl": ledger.join("") };
}
