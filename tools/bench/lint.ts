// `lint` against one `git grep`, on a large repository whose rule file names paths, code and scripts.
import { Refusal } from "../../core/base/errors.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { launch, medians, peakMemory, product, reportTable } from "./timing.ts";

const ROUNDS = 5;
const PACKAGES = 50;
const FOLDERS = 50;
const FILES = 20;
const COMMITS = 200;
const PLANTED = "name, path, path, path, script";

function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

function fileOf(pack: number, folder: number, file: number): string {
  return `packages/p${pack}/src/area${folder}/order${pack}_${folder}_${file}.ts`;
}

/** About 4 kB. */
function source(id: string): string {
  return range(25).map((step) =>
    `/** Adds up the rows of one order. */\nexport function sumOrder${id}Step${step}(rows: Row[]): number {\n` +
    `  return rows.reduce((sum, row) => sum + row.cents, ${step});\n}\n`
  ).join("\n");
}

/** Of its paths, one was removed, one renamed and one never there. One name and one script are missing too. */
function ruleFile(): string {
  return [
    "# Shop\n\n## Layout\n\n```\npackages/p0/src/area0/",
    ...range(FILES).map((file) => `├── order0_0_${file}.ts`),
    "```\n\n## Where things are\n",
    ...range(40).map((pack) =>
      `- Totals of shop ${pack} come from \`sumOrder${pack}x1x1Step3()\` in \`${fileOf(pack, 1, 1)}\`.`
    ),
    `- Taxes are in \`${fileOf(1, 2, 3)}\`.\n- Rates are in \`packages/p2/src/rates.ts\`.`,
    `- Rounding is done by \`roundToCents()\` in \`${fileOf(3, 1, 1)}\`.`,
    "\n## Commands\n\n```sh",
    ...range(12).map((task) => `npm run task${task}`),
    "npm run release\n```\n",
  ].join("\n");
}

async function makeRepository(box: Sandbox): Promise<void> {
  const scripts = Object.fromEntries(range(12).map((task) => [`task${task}`, "node tool.js"]));
  box.write({ "CLAUDE.md": ruleFile(), "package.json": JSON.stringify({ scripts }), ".gitignore": "dist/\n*.log\n" });
  for (const pack of range(PACKAGES)) {
    box.write({ [`packages/p${pack}/package.json`]: JSON.stringify({ name: `p${pack}`, scripts }) });
    for (const folder of range(FOLDERS)) {
      box.write(
        Object.fromEntries(
          range(FILES).map((file) => [fileOf(pack, folder, file), source(`${pack}x${folder}x${file}`)]),
        ),
      );
    }
  }
  await box.git("init", "--quiet");
  await box.git("config", "gc.auto", "0");
  await box.git("config", "maintenance.auto", "false");
  await box.git("add", ".");
  await box.git("commit", "--quiet", "-m", "Start");
  const branch = (await box.git("symbolic-ref", "HEAD")).trim();
  const changes = [
    `D ${fileOf(0, 0, 7)}`,
    `R ${fileOf(1, 2, 3)} packages/p1/src/taxes.ts`,
    ...range(COMMITS).map((n) =>
      `M 644 inline ${fileOf(n % PACKAGES, 9, n % FILES)}\ndata <<END\n${source(`v${n}`)}END`
    ),
  ];
  const stdin = changes.map((change, n) =>
    `commit ${branch}\ncommitter Test <test@example.com> ${1e9 + n} +0000\ndata 0\n${
      n === 0 ? `from ${branch}^0\n` : ""
    }${change}\n`
  ).join("\n");
  await launch(box, { argv: ["git", "fast-import", "--quiet"], stdin });
  await box.git("reset", "--quiet", "--hard");
}

export async function benchLint(): Promise<void> {
  const program = await product();
  using box = new Sandbox();
  await makeRepository(box);
  const grep = { argv: ["git", "grep", "-l", "-F", "sumOrder7x1x1Step3"] };
  // Exit 1 is what lint gives for findings.
  const lint = { argv: ["sh", "-c", '"$0" lint --json; test $? = 1', program] };
  const findings: { kind: string }[] = JSON.parse((await launch(box, lint)).stdout).findings;
  const kinds = findings.map(({ kind }) => kind.replace("missing-", "")).sort().join(", ");
  if (kinds !== PLANTED) throw new Refusal(`lint found ${kinds || "nothing"}, and should find ${PLANTED}.`);
  const [grepMs = 0, lintMs = 0] = await medians(box, [grep, lint], ROUNDS);
  const times = [grepMs, lintMs].map((ms) => `${Math.round(ms)} ms`);
  reportTable(["Files", "Findings", "git grep", "lint", "Ratio", "Peak memory"], [
    [
      `${PACKAGES * FOLDERS * FILES}`,
      `${findings.length}`,
      ...times,
      (lintMs / grepMs).toFixed(2),
      await peakMemory(box, lint),
    ],
  ]);
}
