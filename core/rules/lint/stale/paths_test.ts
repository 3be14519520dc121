import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { lintBox, lintFiles } from "../../../../tools/testing/lint.ts";
import { Sandbox } from "../../../../tools/testing/sandbox.ts";

const SHOP = {
  "shop/cart.ts": "export const cart = 1;\n",
  "shop/tax.ts": "export const tax = 2;\n",
  "shop/handlers/pay.ts": "export const pay = 3;\n",
  "tests/test_cart.py": "",
  "release/notes.md": "",
  ".github/issue_form.md": "",
  ".gitignore": "reports/\n",
};
const fence = (text, language = "") => `\`\`\`${language}\n${text}\n\`\`\`\n`;
const paths = ({ findings }) => findings.filter(({ kind }) => kind === "missing-path");
const find = async (text) => paths(await lintFiles({ ...SHOP, "CLAUDE.md": text }));

async function commit(box) {
  await box.git("add", "-A");
  await box.git("commit", "--quiet", "-m", "Change");
  return (await box.git("rev-parse", "HEAD")).slice(0, 7);
}

/** The second commit removes shop/coupon.ts and renames shop/stock.ts and jobs/. */
async function withHistory(text) {
  const box = new Sandbox({
    ...SHOP,
    "shop/coupon.ts": "export const coupon = 4;\n",
    "shop/stock.ts": "export const stock = 5;\n",
    "jobs/mail.ts": "export const mail = 6;\n",
    "CLAUDE.md": text,
  });
  await box.git("init", "--quiet");
  await commit(box);
  await box.git("rm", "--quiet", "shop/coupon.ts");
  await box.git("mv", "shop/stock.ts", "shop/store.ts");
  await box.git("mv", "jobs", "tasks");
  return Object.assign(box, { hash: await commit(box) });
}

describe("a missing path", () => {
  const STALE = [
    [fence("pytest tests/cart/test_totals.py -q", "sh"), 2],
    ["Run `pytest tests/test_totals.py::test_sum`.", 1],
    ["Run one test:\n\n    pytest tests/test_totals.py", 3],
    [fence("pytest tests/test_totals.py", "powershell"), 2],
    ["Handlers are under `src/handlers`.", 1],
    ["## Roadmap\n\nLater.\n\n## Rates\n\nThey are in `shop/rates.ts`.", 7],
    ["Prices come from shop/prices.ts.", 1],
    ["Read [the guide](guide.md).", 1],
    ["Handlers live in `src/handlers/`.", 1],
    ["- `shop/orders.ts` - creates a new order", 1],
    ["- `shop/` has the code\n- `tests/` has the tests\n- `bots/` has the bots", 3],
    [fence("shop/\n├── cart.ts\n├── tax.ts\n└── coupon.ts"), 5],
    [fence("my-shop/\n|-- shop/\n|   |-- cart.ts\n|   `-- coupon.ts  # codes\n`-- tests/"), 5],
    ["- `shop/` has the code\n- `tests/` has the tests\n- `handlers/` and `bots/` have the rest", 3],
    [fence("shop/\n  cart.ts\n  coupon.ts\n  tax.ts", "text"), 4],
    [fence('graph TD\nA["shop/"] --> B["cart.ts"]\nA --> C["tax.ts"]\nA --> D["coupon.ts - codes"]', "mermaid"), 5],
  ];
  for (const [text, line] of STALE) {
    it(`is found in ${JSON.stringify(text)}`, async () => {
      for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
        assertEquals((await find(saved)).map((finding) => finding.line), [line]);
      }
    });
  }

  const SOUND = [
    fence("pytest tests/test_foo.py tests/path_to_test.py", "sh"),
    fence("touch shop/plan.md\ncat shop/plan.md\nnode build.js -o shop/bundle.js", "sh"),
    fence("cd ../other\npytest tests/test_totals.py", "sh"),
    fence('open("shop/prices.json")', "py"),
    "Merge `release/2.x` and `feature/login`. Call `/api/orders.json` or https://example.com/shop/a.ts.",
    "Use shop/tests and/or `shop/dist/app.js`, `shop/reports/` and `config.json`.",
    "Traces go to `shop/trace.txt`. Put the first one in `shop/steps/0001.ts`.",
    "Payments are in `handlers/pay.ts`.",
    "## Roadmap\n\n### Rates\n\nThey are in `shop/rates.ts`.",
    "# Rates\n\n**Status:** Proposed\n\nThey are in `shop/rates.ts`.",
    "| Task | File |\n| --- | --- |\n| Add rates | `shop/rates.ts` |\n\n- `shop/fees.ts` (new)",
    "The fallback settings are `shop/settings.toml`.",
    "The formats are `claude.md`, `plain` and `html`.",
    "Lege zuerst die Datei `shop/plan.md` an.",
    "先创建 `shop/plan.md`。",
    "Cre\u0301ez `shop/plan.md`.",
    "## Changelog\n\n- Sped up `shop/prices.ts`.",
    fence("~/.shop/\n├── cart.ts\n├── tax.ts\n└── coupon.ts"),
    fence("site/\n├── tests/\n├── theme.css\n├── pages/\n└── feed.ts"),
    fence("shop/\n├── cart.ts\n├── tax.ts\n├── pay.ts\n├── <topic>.ts\n├── ...\n└── coupon.ts  # planned"),
    fence('graph TD\nA["cart.ts"] --> B["Node.js"]\nA --> C["tax.ts"]\nB --> A', "mermaid"),
  ];
  for (const text of SOUND) {
    it(`is not found in ${JSON.stringify(text)}`, async () => assertEquals(await find(text), []));
  }

  it("gives the name in another letter case", async () => {
    assertEquals((await find("Fill in `.github/ISSUE_FORM.md`."))[0].fix, {
      action: "replace",
      line: 1,
      from: ".github/ISSUE_FORM.md",
      to: ".github/issue_form.md",
    });
  });
  it("suggests a folder of the same name, and does not write it", async () => {
    const [{ remedy, fix }] = await find("Handlers live in `src/handlers/`.");
    assert(remedy.includes("shop/handlers"));
    assertEquals(fix, undefined);
  });
  it("is found in a template folder only where the file says that it is about that folder", async () => {
    const { findings } = await lintFiles({
      ...SHOP,
      "templates/mail/CLAUDE.md": "All of `templates/` is filled in by `shop/render.ts`.",
      "templates/app/CLAUDE.md": "Start at `shop/render.ts`.",
    });
    assertEquals(paths({ findings }).map(({ file }) => file), ["templates/mail/CLAUDE.md"]);
  });
  it("is found without git, which says that history was not read", async () => {
    using box = new Sandbox({ ...SHOP, "CLAUDE.md": "See `shop/prices.ts` and `shop/reports/a.md`." });
    const result = await lintBox(box);
    assertEquals(paths(result).map(({ message }) => message), ["shop/prices.ts does not exist."]);
    assert(result.skipped.some(({ check }) => check === "missing-path"));
  });
});

describe("history as evidence", () => {
  it("does not point a moved file's link at that file itself", async () => {
    using box = new Sandbox({ ...SHOP, "shop/CLAUDE.md": "Back to [the top](../CLAUDE.md).\n" });
    await box.git("init", "--quiet");
    await commit(box);
    await box.git("mv", "shop/CLAUDE.md", "shop/handlers/CLAUDE.md");
    await commit(box);
    const found = paths(await lintBox(box)).map(({ message, fix }) => [message, fix]);
    assertEquals(found, [["../CLAUDE.md does not exist.", undefined]]);
  });

  it("tells a path that moved deeper from one that is short for a deeper one", async () => {
    const texts = { "Helpers are in `utils/`.": ["shop/utils/"], "Inside `shop/`, helpers are in `utils/`.": [] };
    for (const [text, fixes] of Object.entries(texts)) {
      using box = new Sandbox({ ...SHOP, "utils/round.ts": "export const round = 7;\n", "CLAUDE.md": text });
      await box.git("init", "--quiet");
      await commit(box);
      await box.git("mv", "utils", "shop/utils");
      await commit(box);
      assertEquals(paths(await lintBox(box)).map(({ fix }) => fix.to), fixes);
    }
  });

  const CUT = (line) => ({ action: "cut", line, end: line });
  const FIXES = [
    ["Counts are in `shop/stock.ts`.", { action: "replace", line: 1, from: "shop/stock.ts", to: "shop/store.ts" }],
    ["Mail is sent from `jobs/`.", { action: "replace", line: 1, from: "jobs/", to: "tasks/" }],
    ["- `shop/cart.ts` - the cart\n- `shop/coupon.ts` - codes", CUT(2)],
    ["| File | Job |\n| --- | --- |\n| `shop/coupon.ts` | codes |\n| `shop/tax.ts` | rates |", CUT(3)],
    [fence("shop/\n├── coupon.ts\n├── cart.ts\n└── tax.ts"), CUT(3)],
    [fence("shop/\n  coupon.ts  # codes\n             # and their dates\n  cart.ts\n  tax.ts"), undefined],
    [fence('graph TD\nA["shop/"] --> B["cart.ts"]\nA --> C["tax.ts"]\nA --> D["coupon.ts"]', "mermaid"), CUT(5)],
    ["Codes are in `coupon.ts`.", undefined],
    ["The shop creates orders. Codes are in `shop/coupon.ts`.", undefined],
    ["折扣在 `shop/coupon.ts`。", undefined],
    ["- `shop/cart.ts` - the cart\n- `shop/coupon.ts` - codes. Never log one.", undefined],
    ["- `shop/cart.ts` - the cart\n- `shop/coupon.ts` - codes\n  - one for each order", undefined],
    ["Discounts:\n\n- `shop/coupon.ts` - codes\n\nOther text.", undefined],
  ];
  for (const [text, fix] of FIXES) {
    it(`names the commit, with ${fix?.action ?? "no fix"}: ${JSON.stringify(text)}`, async () => {
      using box = await withHistory(text);
      assertEquals(paths(await lintBox(box)).map((one) => [one.message.includes(box.hash), one.fix]), [[true, fix]]);
    });
  }

  it("leaves alone what was written about the removal", async () => {
    using box = await withHistory("Hello.");
    box.write({ "CLAUDE.md": "`shop/coupon.ts` was removed.\n\n`shop/coupon.ts` 已删除。\n\nForget `coupon.ts`." });
    assertEquals(paths(await lintBox(box)), []);
  });

  for (const [flag, count] of [["--depth=1", 0], ["--filter=blob:none", 1], ["--sparse", 1]]) {
    it(`fetches nothing and finds nothing false in a clone with ${flag}`, async () => {
      using origin = await withHistory("Codes are in `coupon.ts`, and rates in `shop/tax.ts`.");
      await origin.git("config", "uploadpack.allowFilter", "true");
      using box = new Sandbox();
      await box.git("clone", "--quiet", flag, `file://${origin.dir}`, ".");
      const before = await box.git("count-objects", "-v");
      const result = await lintBox(box);
      assertEquals(paths(result).length, count);
      assertEquals(result.skipped.some(({ check }) => check === "missing-path"), count === 0);
      assertEquals(await box.git("count-objects", "-v"), before);
    });
  }

  it("says nothing about the inside of a submodule", async () => {
    using box = await withHistory("See `shop/engine/core/run.ts`.");
    await box.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},shop/engine`);
    assertEquals(paths(await lintBox(box)), []);
  });
});
