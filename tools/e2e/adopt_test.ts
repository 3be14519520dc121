import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { sha256 } from "../../core/base/hash.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { Sandbox } from "../testing/sandbox.ts";

const REGISTRY = ".trimwrit/rules.jsonl";
const RULES = "# T\n## Tone\nBe brief.\n## Git\n<!-- trimwrit: R0007 case 0007 -->\nNo force.\n";
const rows = (box, name = REGISTRY) => box.read(name).trim().split("\n").map((line) => JSON.parse(line));
const brief = (box) => rows(box).map(({ id, heading, status }) => `${id} ${heading} ${status}`);

describe("adopt", () => {
  it("reports the same with --dry-run, which writes nothing", async () => {
    using box = new Sandbox({ "~/Code/app/.git/HEAD": "", "~/Code/app/CLAUDE.md": RULES });
    const planned = await box.ok("adopt", "--laptop", "--dry-run", "--json");
    assertEquals(statOf(box.path("~/Code/app/.trimwrit")), null);
    assertEquals(await box.ok("adopt", "--roots", "~/Code", "--json"), planned);
    const totals = { harness_files: 1, units: 2, adopted: 1, promoted: 1, gone: 0, changed: 0 };
    const registry = `~/Code/app/${REGISTRY}`;
    assertEquals(JSON.parse(planned), {
      repos: [{ repo: "~/Code/app", ...totals, registry, skeleton: { ledger: true, evals_readme: true } }],
      summary: { repo_count: 1, ...totals },
    });
    const [tone, git] = rows(box, registry);
    assertEquals([tone.start, tone.lines, tone.sha256, git.rules], [2, 2, sha256("## Tone\nBe brief."), ["R0007"]]);
    assertEquals(box.read("~/Code/app/.trimwrit/ledger.jsonl"), "");
    assertStringIncludes(box.read("~/Code/app/evals/README.md"), "# Cases");
  });

  it("keeps ids through edits, and keeps what is gone", async () => {
    using box = new Sandbox({ "CLAUDE.md": `${RULES}## Tone\nBe kind.\n`, "evals/x": "" });
    await box.ok("adopt");
    box.write({ "CLAUDE.md": "## New\n## Git\nRebase.\n## Tone\nBe kind.\n" });
    assertStringIncludes(await box.ok("adopt"), "1 harness file  3 adopted, 0 promoted, 1 gone, 1 changed");
    assertEquals(brief(box), ["A0001 Tone gone", "A0002 Git adopted", "A0003 Tone adopted", "A0004 New adopted"]);
    assertEquals([rows(box)[1].rules, statOf(box.path("evals/README.md"))], [undefined, null]);
  });

  it("keeps the ids and dates of a 0.x registry, and parts the headings that shared one", async () => {
    const row = '{"id": "A0007", "file": "CLAUDE.md", "heading": "Tone", "sha256": "0", "status": "adopted", ' +
      '"adopted": "2026-03-01", "later": 1}\r\n';
    using box = new Sandbox({ "CLAUDE.md": "## Tone\na\n## Tone\nb\n", [REGISTRY]: row + row });
    await box.ok("adopt");
    assertEquals(brief(box), ["A0007 Tone adopted", "A0008 Tone adopted"]);
    assertEquals([rows(box)[0].adopted, rows(box)[0].later], ["2026-03-01", 1]);
  });

  it("does not take a file that it cannot read for gone", async () => {
    using box = new Sandbox({ "CLAUDE.md": "## Tone\n" });
    await box.ok("adopt");
    box.write({ "CLAUDE.md": new Uint8Array([0xff, 0xfe, 0x23, 0]) });
    assertStringIncludes((await box.run("adopt")).stderr, "not UTF-8");
    assertEquals(brief(box), ["A0001 Tone adopted"]);
  });

  it("leaves a damaged registry alone, and goes on to the next repository", async () => {
    using box = new Sandbox({ "CLAUDE.md": RULES, [REGISTRY]: "<<<<<<<\n", "b/.git": "", "b/CLAUDE.md": RULES });
    const { code, stderr } = await box.run("adopt");
    assertStringIncludes(stderr, "line 1 is damaged");
    assertEquals([code, box.read(REGISTRY), rows(box, `b/${REGISTRY}`).length], [2, "<<<<<<<\n", 2]);
  });

  it("says so when it finds nothing", async () => {
    using box = new Sandbox();
    assertStringIncludes((await box.run("adopt")).stderr, "no harness file was found");
  });
});

describe("rule pin", () => {
  it("adopts a unit that is not in the ledger yet", async () => {
    using box = new Sandbox({ "CLAUDE.md": "- Use tabs\n" });
    const id = `U${sha256("Use tabs").slice(0, 6)}`;
    assertStringIncludes((await box.run("rule", "pin", "U000000")).stderr, "there is no unit U000000");
    assertEquals(JSON.parse(await box.ok("rule", "pin", id, "--json")).status, "pinned");
    assertEquals(JSON.parse(await box.ok("rule", "pin", id, "--clear", "--json")).status, "live");
  });
});
