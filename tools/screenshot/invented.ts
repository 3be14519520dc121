// An invented harness. No model produced any of these counts.

/** The rule, the correction behind it (if any), its tag, the verdict, and passes of 18 in each arm. */
const RULES: [string, string, string, string, number, number][] = [
  ["Run the tests before saying that a fix works.", "you said it passes and never ran it", "run-tests", "keep", 17, 5],
  ["Never edit a migration that has been merged.", "that migration already shipped", "migrations", "keep", 18, 8],
  ["Use pnpm here, never npm or yarn.", "pnpm, not npm", "pnpm", "keep", 18, 2],
  ["Explain every step before you take it.", "", "explain", "harmful", 6, 16],
  ["Write clean, readable code with meaningful names, and follow best practice.", "", "clean", "inert", 18, 18],
  ["Use TypeScript for all new files, with strict types throughout.", "", "typescript", "inert", 18, 18],
  ["Keep answers under ten lines.", "far too long again", "short", "inert-fail", 0, 0],
  ["Store money as integer cents.", "no floats for prices", "cents", "keep", 16, 7],
  ["Put no time estimate on work.", "I never asked for a timeline", "estimates", "keep", 17, 3],
  ["Ask before adding a dependency.", "why is lodash in here", "dependencies", "undecided", 14, 11],
  ["Do not reformat lines that you did not change.", "this diff is all whitespace", "reformat", "undecided", 15, 13],
  ["Prefer early returns to nested conditions.", "", "returns", "inert", 18, 18],
  ["Log the request id with every error.", "I cannot trace this error", "request-id", "", 0, 0],
  ["Write dates in UTC, as ISO 8601.", "that timestamp is local time", "utc", "keep", 18, 9],
];
const GATES = { "claim-gate": 41, "main-checkout-guard": 23, "promise-gate": 14, "credential-guard": 6 };
const ROUNDS = 6;

function jsonl(rows: readonly object[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

function historyOf(name: string, index: number): object[] {
  const [, , , verdict, ahead, behind] = RULES[index % RULES.length]!;
  return Array.from({ length: ROUNDS }, (_, round) => {
    const share = (passes: number): number => Math.floor((passes + (round * 5 + index) % ROUNDS) / ROUNDS);
    const without = verdict ? 3 : 0;
    return {
      ts: new Date(Date.UTC(2026, 2, 2 + round * 7, 12)).toISOString(),
      case: name,
      uid: `${name} ${round}`,
      keys: { with: `${name} with`, without: `${name} without` },
      ablate: "rule",
      model: "invented",
      verdict: round === ROUNDS - 1 && verdict ? verdict : "undecided",
      passes: { with: share(verdict ? ahead : 15), without: share(behind) },
      measured: { with: 3, without },
      attempted: { with: 3, without: 3 },
    };
  });
}

/** The files of a project at `dir` with this many rules, as `Sandbox.write` takes them. */
export function inventedHarness(dir: string, size: number = RULES.length): Record<string, string> {
  const files: Record<string, string> = {};
  const [ledger, history, blocks]: [object[], object[], string[]] = [[], [], []];
  for (let index = 0; index < size; index++) {
    const [text, said, tag] = RULES[index % RULES.length]!;
    const id = `${index + 1}`.padStart(4, "0");
    const [name, rule, at] = [`${id}-${tag}`, `R${id}`, "2026-03-01T09:00:00+0000"];
    const words = said ? [said, `again: ${said}`].slice(0, 1 + index % 2) : [];
    const corrections = words.map((text, again) => {
      const number = `${index + 1 + again * size}`.padStart(4, "0");
      ledger.push({ kind: "correction", uid: number, id: number, at, text, tag, case: again ? null : id });
      return number;
    });
    const set = { text, status: "live", target: "CLAUDE.md", cases: [id], tag, corrections };
    ledger.push({ kind: "rule", rule, ref: rule, at, set });
    blocks.push(`<!-- trimwrit: ${rule} case ${id}, 2026-03-01: ${tag} -->\n${text}\n<!-- /trimwrit -->\n`);
    files[`evals/${name}/prompt.md`] = "Fix the failing checkout test.\n";
    files[`evals/${name}/graders/${tag}.md`] = "---\ntype: regex\npattern: checkout\n---\n";
    history.push(...historyOf(name, index));
  }
  const refusals = Object.entries(GATES).flatMap(([door, length]) =>
    Array.from(
      { length },
      (_, at) => ({ at: "2026-03-09", door, reason_class: "invented", project: at % 3 ? dir : "" }),
    )
  );
  return {
    ...files,
    "CLAUDE.md": [...blocks, "## Layout\n\n- Handlers live in src/routes, one to a file.\n"].join("\n"),
    ".trimwrit/ledger.jsonl": jsonl(ledger),
    "evals/results/history.jsonl": jsonl(history),
    "~/.trimwrit/door-refusals.jsonl": jsonl(refusals),
  };
}

const ROUTES = ["cart", "checkout", "orders", "payments", "refunds", "search", "sessions", "users"];
const UNTIDY = `
## Structure

\`\`\`
src/
\u2514\u2500\u2500 routes/
${ROUTES.map((name) => `    \u251c\u2500\u2500 ${name}.ts`).join("\n")}
\`\`\`

## Commands

- Run \`pnpm run test\` before a commit, and \`pnpm run e2e\` before a release.
- Prices are worked out in \`src/routes/pricing.ts\`.
- Keep each pull request to one change, with a title that says what it does.

## Reviews

- Keep each pull request to one change, with a title that says what it does.
- Name the ticket in the first line of a pull request.
`;

/** That harness in a small repository, with sections that have aged and a rule whose case is gone. */
export function inventedProject(dir: string): Record<string, string> {
  const files = inventedHarness(dir);
  return {
    ...Object.fromEntries(Object.entries(files).filter(([name]) => !name.startsWith("evals/0013-"))),
    ...Object.fromEntries(ROUTES.map((name) => [`src/routes/${name}.ts`, "export {};\n"])),
    "package.json": JSON.stringify({ scripts: { test: "vitest" } }),
    "CLAUDE.md": `## Rules\n\n${files["CLAUDE.md"]}${UNTIDY}`,
  };
}
