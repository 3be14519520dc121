import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { decide, parseCall } from "../../core/host/claude/permissions/decide.ts";
import { useMock } from "../testing/client.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";

const json = JSON.stringify;
const explain = async (box, ...args) => JSON.parse(await box.ok("explain", ...args, "--json"));
const list = (text) => text.trim().split(/\s*(?:\n| \/\/ )\s*/);
const bash = (text) => list(text).map((command) => `Bash(${command})`);

const LAYERS = {
  user: {
    allow: [
      ...bash(`touch ok:* // touch exact // touch wild* // touch * end // touch test:* // touch both:* // touch spaced *
        touch asked:* // touch ex2 // touch p1 && touch p2 // mkdir -p d*:* // touch 'q r'
        uname:* // find:* // cat:*`),
      ...list("Edit(src/**) // Write(w/**) // Edit // Edit(*)"),
    ],
    ask: [...bash("touch asked:* // touch ex a // touch same"), "Edit(src/ask/**)", "Read(private.txt)"],
    deny: [
      ...bash("touch no:* // touch ex:* // touch ex2:* // touch same // touch c1 && touch c2 // touch z* zz *"),
      "Bash(touch * | sort)",
      ...list(`Edit(*.lock) // Edit(/anchored/**) // Write(src/w/**) // Read(.env) // Read(./keys/**) // Edit(gen)
        Edit(deep/**) // Edit(./top.txt) // Edit(two/names/**) // Edit(*.pem) // Edit(!pub.pem) // Edit(Upper.txt)`),
    ],
  },
  project: { deny: ["Edit(/vendor/**)", "Bash(touch both:*)", " Bash(touch padded) "], allow: ["Bash(touch team)"] },
  local: { allow: ["Bash(touch mine)"] },
};
const FILES = {
  user: "~/.claude/settings.json",
  project: ".claude/settings.json",
  local: ".claude/settings.local.json",
};

/** None of the defaults only reads, so the client asks about each. */
const CASES = {
  allow: [
    ...bash(`touch ok // touch ok x // touch  ok   x // touch exact // touch wilder // touch a b end // touch spaced
      touch ok; touch exact // touch ok && ls // touch ok | cat // cd . && touch ok // NODE_ENV=test touch ok
      timeout 5 touch ok // nice touch ok // time touch ok // for i in 1; do touch ok; done // touch exact > /dev/null
      touch exact 2>&1 // touch ok > src/out.txt // touch p1 && touch p2 // touch 'q r' // touch team // touch mine
      touch ok # and a comment // echo "$HOME" && touch ok // uname && which ls // uname && grep .env notes.md
      find . -name ok // touch ok | sort`),
    ...list("Write(src/a.txt) // Write(src/w/a) // Write(src/two/names/a) // Write(src/pub.pem)"),
  ],
  ask: [
    ...bash("touch asked // touch ex a // touch ex a && touch ok // touch ok && touch asked // /usr/bin/touch asked"),
    ...list("Write(src/ask/a) // Read(private.txt)"),
  ],
  deny: [
    ...bash(`touch both // touch ex b // touch same // touch ex2 // touch no // touch 'no' // touch ok && touch no
      X=1 touch no // /usr/bin/touch no // timeout 5 touch no // env X=1 touch no // echo a | xargs touch no
      echo $(touch no) // (touch no) // if true; then touch no; fi // V=no; touch $V // touch c1 && touch c2
      echo x > a.lock // touch ok a.lock // cat .env // touch vendor // touch other | sort
      touch ok && touch other | sort // wc -l < .env // cp .env src/copy // ls keys // cat keys/* // awk 1 .env`),
    ...list(`Write(src/x.lock) // Write(vendor/a) // Write(src/gen/a) // Write(src/deep/a) // Write(src/top.txt)
      Write(two/names/a) // Write(keys/new) // Write(src/a.pem) // Write(src/upper.txt) // Read(.env)
      Read(src/.env) // Read(keys/a) // Read(link)`),
  ],
  default: [
    ...bash(`touch okay // touch 'ok' // touch exact x // touch test:unit // touch ok && touch other // X=1 touch ok
      /usr/bin/touch ok // sh -c 'touch no' // sh -c 'touch ok' // eval 'touch no' // env touch ok // echo $(touch ok)
      touch ok $(echo x) // touch ok ../outside // (touch ok) // touch ok > out.txt // mkdir -p dx // touch "q r"
      touch padded // touch z1 zz // find . -maxdepth 0 -exec touch no \\; // touch ok & // touch ok {a,b}
      uname $X // find . -name gone -delete // cat ../outside`),
    ...list("Write(anchored/a) // Write(sub/vendor/a) // Write(w/a) // Write(sub/src/a) // Write(other.txt)"),
  ],
};

/** Under `-p` a question is a refusal. For a file, the client words it alike whether or not a rule asked. */
function outcomeOf({ isError, text }, tool, expected) {
  if (!isError) return "allow";
  if (/denied|deny rule/.test(text)) return "deny";
  if (!text.includes("haven't granted")) return "default";
  return tool === "Bash" || expected !== "default" ? "ask" : "default";
}

describe("explain", () => {
  it("decides as the real client does", async () => {
    using box = new Sandbox({
      ".env": "A=1",
      "src/.env": "A=1",
      "keys/a": "a",
      "private.txt": "a",
      "notes.md": "see .env",
    });
    Deno.symlinkSync(".env", box.path("link"));
    box.write({ "~/.claude.json": json({ projects: { [box.dir]: { hasTrustDialogAccepted: true } } }) });
    const layers = Object.entries(LAYERS).map(([scope, permissions]) => {
      box.write({ [FILES[scope]]: json({ permissions }) });
      return { scope, path: box.path(FILES[scope]), values: { permissions }, fault: null };
    });
    const cases = Object.entries(CASES).flatMap(([expected, texts]) =>
      texts.map((text) => ({ text, expected, call: parseCall(text, box.dir) }))
    );
    const table = (answer) => cases.map((one, at) => `${one.text}: ${answer(one, at)}`);
    const expected = table((one) => one.expected);
    assertEquals(table(({ call }) => decide(layers, call, box.dir).rule?.effect ?? "default"), expected);

    const tools = cases.map(({ call: { tool, input } }) => (
      { tool, input: tool === "Write" ? { ...input, content: "x" } : input }
    ));
    // One call a turn, since the results of calls that run side by side come back in any order.
    await using mock = await startMock([...tools, "done"]);
    useMock(box, mock);
    await box.exec(["claude", "-p", "--permission-mode", "default"], { stdin: "Go." });
    assertEquals(
      table((one, at) => outcomeOf(mock.requests[at + 1].results[0], one.call.tool, one.expected)),
      expected,
    );
  });

  const hooks = (event, handler) => ({ hooks: { [event]: [{ hooks: [handler] }] } });
  const ONE_MISTAKE = [
    ["default", {}, { defaultMode: "accept-edits" }],
    ["default", {}, { allow: "Bash(ls)" }],
    ["default", { cleanupPeriodDays: "90" }],
    ["default", { env: "TOKEN=hunter2" }],
    ["default", { PreToolUse: [{ hooks: [{ type: "command", command: "true" }] }] }],
    ["default", hooks("PreToolUse", { command: "true" })],
    ["deny", { ...hooks("Stop", { command: "true" }), theme: 7, unheardOf: 1, env: { N: 1 } }, { ask: [1, "Bash("] }],
  ];
  for (const [expected, more, permissions] of ONE_MISTAKE) {
    const settings = json({ ...more, permissions: { deny: ["Bash(touch no)"], ...permissions } });
    it(`knows whether the client skips all of ${settings}`, async () => {
      using box = new Sandbox({ [FILES.user]: settings });
      const { stdout, stderr } = await box.run("explain", "Bash(touch no)", "--json");
      assertEquals([JSON.parse(stdout).decision, stderr.includes("skips all")], [expected, expected === "default"]);
      assert(!stderr.includes("hunter2"));
      await using mock = await startMock([{ tool: "Bash", input: { command: "touch no" } }, "done"]);
      useMock(box, mock);
      await box.exec(["claude", "-p", "--permission-mode", "default"], { stdin: "Go." });
      assertEquals(outcomeOf(mock.requests[1].results[0], "Bash", expected), expected);
    });
  }

  it("reads the main checkout's local settings in a subfolder, and not its shared ones", async () => {
    const denying = (command) => json({ permissions: { deny: [`Bash(${command})`] } });
    using box = new Sandbox({ [FILES.project]: denying("a"), [FILES.local]: denying("b"), "web/page.ts": "" });
    await box.git("init", "-q");
    await box.ok("install", "no-em-dash", "--scope", "local");
    const inside = (call) => explain(box, call, "--root", "web");
    assertEquals([(await inside("Bash(a)")).decision, (await inside("Bash(b)")).decision], ["default", "deny"]);
    assertEquals((await inside("Bash(echo 'a \u2014 b' > notes.md)")).gates, ["no-em-dash"]);
  });

  it("allows nothing by a rule that the client drops, and by a lone star only the project's files", () => {
    const allow = ["Bash()", "mcp__a__b(*)", "Write(*)", "Read(*)"];
    const layers = [{ scope: "user", path: "/settings.json", values: { permissions: { allow } }, fault: null }];
    const calls = ["Bash(make)", "mcp__a__b", "Write(a/b)", "Write(/other/b)", "Read(a/b)", "Read(/other/b)"];
    assertEquals(
      calls.map((text) => decide(layers, parseCall(text, "/project"), "/project").rule?.text),
      [undefined, undefined, "Write(*)", undefined, "Read(*)", undefined],
    );
  });

  it("names the rule, its file and each part", async () => {
    using box = new Sandbox({
      [FILES.user]: json({ permissions: { allow: ["Bash(git *)", "Edit(~/notes/**)"] } }),
      [FILES.project]: `\uFEFF${json({ permissions: { ask: ["Bash(git push:*)"] } })}\r\n`,
    });
    const { decision, rule, file, gates, parts } = await explain(box, "Bash(git add . && git push origin main)");
    assertEquals([decision, rule, file, gates], ["ask", "Bash(git push:*)", box.path(FILES.project), []]);
    assertEquals(parts.map((part) => part.decision), ["allow", "ask"]);
    assertStringIncludes(await box.ok("explain", "Write(~/notes/a)"), "allow: by Edit(~/notes/**) in ~/.claude/");
    const unruled = await explain(box, "Bash(make)");
    assertEquals([unruled.decision, unruled.rule, unruled.file], ["default", null, null]);
  });

  it("matches the tools that take no path or command", () => {
    const deny = ["WebFetch(domain:*.example.com)", "mcp__db", "Task(Explore)"];
    const permissions = { deny, allow: ["WebFetch", "mcp__docs__*", "*", "Skill(review:*)"] };
    const layers = [{ scope: "user", path: "/settings.json", values: { permissions }, fault: null }];
    const expected = {
      "WebFetch(https://API.example.com/a)": deny[0],
      "WebFetch(example.org)": "WebFetch",
      "mcp__db__query": "mcp__db",
      "mcp__db2__query": undefined,
      "mcp__docs__find": "mcp__docs__*",
      "Agent(Explore)": "Task(Explore)",
      "Agent(Plan)": undefined,
      "Skill(review)": "Skill(review:*)",
    };
    for (const [text, rule] of Object.entries(expected)) {
      assertEquals(decide(layers, parseCall(text, "/"), "/").rule?.text, rule, text);
    }
  });

  it("merges the layers, managed ones last, and shows no value of env", async () => {
    const settings = (model, allow, more) => json({ model, permissions: { allow }, ...more });
    using box = new Sandbox({
      [FILES.user]: settings("opus", ["Bash(make)"], { env: { TOKEN: "hunter2" } }),
      [FILES.local]: '{"env": {"KEY": hunter3}}',
      "policy/managed-settings.json": settings("sonnet", ["Bash(ls)"]),
    });
    const merged = await explain(box, "--managed", "policy");
    assertEquals(merged.permissions.allow.map(({ rule }) => rule), ["Bash(ls)", "Bash(make)"]);
    assertEquals(merged.env, [{ name: "TOKEN", file: box.path(FILES.user) }]);
    assertEquals(merged.settings, [{ key: "model", value: "sonnet", file: box.path("policy/managed-settings.json") }]);
    const { stdout, stderr } = await box.run("explain");
    assertStringIncludes(stdout, "TOKEN");
    assertStringIncludes(stderr, "settings.local.json is not valid JSON");
    assert(!`${stdout}${stderr}${json(merged)}`.includes("hunter"));

    box.write({ "policy/managed-settings.d/10-only.json": json({ allowManagedPermissionRulesOnly: true }) });
    assertEquals((await explain(box, "Bash(make)", "--managed", "policy")).decision, "default");
  });

  it("shows no value that its key or the flag before it names as a secret", async () => {
    const hook = { type: "command", command: "notify", args: ["--password", "swordfish", "--to", "ops"] };
    const pluginConfigs = { p: { options: { api_token: "swordfish", region: "north" } } };
    using box = new Sandbox({ [FILES.user]: json({ pluginConfigs, hooks: { Stop: [{ hooks: [hook] }] } }) });
    for (const shown of [await box.ok("explain"), await box.ok("explain", "--json")]) {
      assertEquals(["swordfish", "ops", "north"].map((word) => shown.includes(word)), [false, true, true]);
    }
  });

  it("asks the gates that are on, with their config", async () => {
    using box = new Sandbox();
    const call = "Write(~/.claude/trimwrit-gates.json)";
    assertEquals((await explain(box, "Agent(Explore)")).gates, []);
    await box.ok("install", "explicit-subagent-model");
    assertEquals((await explain(box, "Agent(general-purpose)")).gates, ["explicit-subagent-model"]);
    assertEquals((await explain(box, call)).gates, ["own-files"]);
    box.write({ "~/.claude/trimwrit-gates.json": json({ "explicit-subagent-model": { mode: "warn" } }) });
    const { gates, objections } = await explain(box, "Agent(general-purpose)");
    assertEquals([gates, objections[0].action], [[], "warn"]);

    const enabledPlugins = { "no-em-dash@trimwrit": true };
    box.write({ [FILES.local]: json({ enabledPlugins }) });
    assertEquals((await explain(box, "Bash(echo 'a \u2014 b' > notes.md)")).gates, ["no-em-dash"]);
    box.write({ [FILES.local]: json({ enabledPlugins, disableAllHooks: true }) });
    assertStringIncludes(await box.ok("explain", call), "No gate runs, because of disableAllHooks");
  });

  it("warns of a rule that only looks right", async () => {
    using box = new Sandbox({ [FILES.user]: json({ permissions: { deny: ["Bash(git\u00a0push)", "Bash(rm"] } }) });
    const { stderr } = await box.run("explain", "Bash(git push)");
    assertStringIncludes(stderr, "no-break");
    assertStringIncludes(stderr, '"Bash(rm" does nothing: it is not Tool or Tool(pattern)');
  });

  it("refuses what is not a call", async () => {
    using box = new Sandbox();
    for (const [text, cause] of [["git push", "not a tool call"], ["bash(ls)", "Bash"], ["WebFetch(a b)", "URL"]]) {
      const { code, stderr } = await box.run("explain", text);
      assertEquals(code, 2);
      assertStringIncludes(stderr, cause);
    }
  });
});
