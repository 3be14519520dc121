import { assert, assertEquals, assertMatch, assertNotMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { draftReply } from "../tools/testing/drafts.ts";
import { useFakeClient } from "../tools/testing/fake_client.ts";
import { MODEL } from "../tools/testing/harness.ts";
import { InProcess } from "../tools/testing/in_process.ts";
import { randomValue } from "../tools/testing/secrets.ts";
import { rulesToDraft, scriptedCheck, scriptedTasks } from "../tools/testing/task_drafts.ts";

const VALUE = randomValue(1);
const TOKEN = `ghp_${randomValue(2, 36)}`;
const LOCAL = "# Osprey\n\n- Falcon merger closes Friday, so keep greetings plain.\n- Kestrel is our next product.\n";
const IGNORED = "- Heron buys from us at half price.\n";
const PRIVATE = new RegExp(`falcon|osprey|kestrel|heron|sandbox token|subscriber|${TOKEN}|${VALUE}`, "i");
const CASE = ["--prompt", "Say hello.", "--forbid", "!"];
const INTEGRATE = ["integrate", "0001", "--route", "important"];

const GREETING = scriptedCheck("answer", "Hello.", "Hello!");
const JOBS = ["Welcome a new subscriber.", "Congratulate Sam on the launch.", "Announce our summer sale in one line."];

function model(request) {
  const asked = rulesToDraft(request.text);
  if (asked === null) return request.text.includes(GREETING.inverted) ? "Hello!" : "Hello.";
  const draft = scriptedTasks(asked, ({ text }) => text.includes("Falcon") ? GREETING : "untestable", JOBS);
  return draftReply({ ...draft, rules: draft.rules.map((rule, at) => ({ ...rule, reason: asked[at].text })) });
}

async function repository(files) {
  const box = new InProcess(files);
  await box.git("init", "-q");
  return box;
}

/** The names and the contents of all that git would commit. */
async function committed(box) {
  const names = (await box.git("ls-files", "-coz", "--exclude-standard")).split("\0").filter(Boolean);
  return names.map((name) => `${name}\n${box.read(name)}`).join("\n");
}

async function privacyRows(box) {
  const { stdout } = await box.run("doctor", "--json");
  assertNotMatch(stdout, PRIVATE);
  const report = JSON.parse(stdout);
  return (report.checks ?? report).filter(({ name }) => name === "privacy");
}

describe("what git would commit", () => {
  it("has nothing of a private file, whose rules are still measured, listed, removed and restored", async () => {
    const files = { ".gitignore": "CLAUDE*.md\n", "CLAUDE.local.md": LOCAL, "CLAUDE.md": IGNORED };
    using box = await repository(files);
    const mock = useFakeClient(box, model);
    await box.ok("adopt");
    const trim = ["trim", "--model", MODEL, "--jobs", "2", "--yes", "--json"];
    const { removed } = JSON.parse(await box.ok(...trim, "--apply", "--report", "report.md"));
    assertNotMatch(box.read("CLAUDE.local.md"), /Falcon/);
    assertMatch(await box.ok("trim", "--list"), /untestable[^]*Kestrel/);
    await box.ok("rule", "restore", removed[0]);
    assertEquals(box.read("CLAUDE.local.md"), LOCAL);
    const paid = mock.requests.length;
    await box.ok(...trim);
    assertEquals(mock.requests.length, paid, "the stored runs still count");

    await box.ok("log", "no shouting", "--consequence", "a complaint");
    await box.ok("case", "0001", ...CASE);
    await box.ok(...INTEGRATE, "--target", "CLAUDE.local.md", "--rule", `My sandbox token is ${TOKEN}`);
    const whole = box.read("CLAUDE.local.md");
    assertStringIncludes(await box.ok("rule", "list"), "My sandbox token");
    await box.ok("viz", "--out", "page.html", "--no-open");
    await box.ok("rule", "retire", "R0001", "--reason", "Osprey is over", "--apply");
    await box.ok("rule", "restore", "R0001");
    assertEquals(box.read("CLAUDE.local.md"), whole);
    assertEquals(PRIVATE.exec(await committed(box))?.[0], undefined);
    assertEquals((await privacyRows(box)).map(({ status }) => status), ["ok"]);
  });

  it("has no secret that was typed: a record is redacted, and a rule or a case is refused", async () => {
    using box = await repository({ "CLAUDE.md": "# Rules\n" });
    const logged = await box.run("log", `password: \`${VALUE}\``, "--consequence", "a leak", "--source", TOKEN);
    assertMatch(logged.stderr, /stored as \[redacted\]/);
    for (const flags of [["--prompt", `Use ${TOKEN}`], ["--prompt", "Hello.", "--must-match", `${TOKEN}!`]]) {
      const { code, stderr } = await box.run("case", "0001", "--forbid", "!", ...flags);
      assertEquals([code, /holds a secret/.test(stderr), stderr.includes(TOKEN)], [2, true, false]);
    }
    await box.ok("case", "0001", ...CASE);
    assertEquals((await box.run(...INTEGRATE, "--rule", `Deploy with ${TOKEN}.`)).code, 2);
    const { stderr } = await box.run(...INTEGRATE, "--rule", "Be calm.", "--incident", `DB_PWD=${VALUE}`);
    assertMatch(stderr, /stored as \[redacted\]/);
    assertEquals(PRIVATE.exec(await committed(box))?.[0], undefined);

    box.write({ "config.txt": `${VALUE}\n` });
    await box.git("add", "config.txt");
    await box.ok(...INTEGRATE, "--rule", `The public app key is ${VALUE}.`);
    assertStringIncludes(box.read(".trimwrit/ledger.jsonl"), VALUE);
  });

  it("is searched by doctor for what earlier versions stored", async () => {
    const rule = (id, set) => ({ kind: "rule", rule: id, ref: id, set });
    const rows = [
      { kind: "correction", id: "0001", text: `password: \`${VALUE}\`` },
      rule("R0001", { target: "CLAUDE.local.md", text: "Kestrel is next." }),
      rule("U123456", { target: "CLAUDE.local.md", origin: "adopted", text: null }),
    ];
    using box = await repository({
      ".trimwrit/ledger.jsonl": rows.map((row) => `${JSON.stringify(row)}\n`).join(""),
      "CLAUDE.md": `<!-- trimwrit: R0002 case 0001, 2026-01-01: password: \`${VALUE}\` -->\nNo.\n<!-- /trimwrit -->\n`,
      "evals/0001-x/prompt.md": `Use ${TOKEN}\n`,
      "evals/results/history.jsonl": '{"case":"U123456-falcon-merger-1"}\n',
    });
    await box.git("add", ".");
    const [secrets, words] = await privacyRows(box);
    assert(secrets.detail.endsWith(".trimwrit/ledger.jsonl:1, evals/0001*, CLAUDE.md:1"), secrets.detail);
    assertMatch(secrets.fix, /pushed, it must be rotated/);
    assert(words.detail.endsWith(".trimwrit/ledger.jsonl:2, evals/results/history.jsonl:1"), words.detail);
  });
});
