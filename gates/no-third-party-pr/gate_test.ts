import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { toEvent } from "../../core/host/claude/hooks.ts";
import { gateCases, gateWorld, judge, misjudged } from "../../tools/testing/gate_cases.ts";
import { Simulation } from "../kit/simulation.ts";
import gate from "./gate.ts";

const THEIRS = "https://api.github.com/repos/other/lib/pulls";
const MINE = "https://api.github.com/repos/me/app/pulls";

const REFUSED = {
  plain: [
    "gh -R other/lib pr create",
    "gh pr create -Rother/lib -w",
    "gh pr create -R https://github.com/other/lib.git",
    "gh pr create -R example.com/me/app",
    "GH_HOST=example.com gh pr create -R me/app",
    'gh pr create -R "$UP"',
    "gh pr create -R other/lib -t --dry-run",
    'cd "$DIR" && gh pr create',
    "cd / && gh pr create",
    "gh mk -R other/lib",
    "gh up",
    "gh alias set z 'pr create -R $1' && gh z other/lib",
    "gh alias set -s z 'gh pr new -R other/lib'; gh z",
    "git -c 'alias.p=!gh pr create -R other/lib' p",
    "gh repo set-default other/lib && gh pr create",
    "git remote add up git@github.com:other/lib.git && gh pr create",
    "gh repo clone other/lib && cd lib && gh pr create",
    "gh repo fork other/lib --clone && cd lib && gh pr create",
    "hub pull-request -b other:main",
    "gh api /repos/other/lib/pulls -f title=x",
    'gh api "repos/$REPO/pulls" -f title=x',
    "gh api graphql -F query=@q.graphql",
    'gh api "$URL" -f head=a -f base=b',
    `curl -XPOST ${THEIRS}`,
    `curl --json @pr.json --url ${THEIRS}/`,
    `curl --form-string title=x ${THEIRS}`,
    `wget --post-file=pr.json ${THEIRS}`,
    `http ${THEIRS} title=x`,
    "python3 open.py",
    "python3 open.py -c settings.ini",
    `python3 manage.py shell -c 'requests.post("${THEIRS}")'`,
    "./open.py",
    "bash open.sh",
    `node -e "fetch('${THEIRS}', { method: 'POST' })"`,
    `python3 - <<EOF\nrequests.post("${THEIRS}")\nEOF`,
    `echo 'requests.post("${THEIRS}")' > new.py && python new.py`,
    `deno eval "await fetch('${THEIRS}', {method:'POST'})"`,
    `python -c 'g.get_repo("other/lib").create_pull(title="x")'`,
    `node -e 'o.rest.pulls.create({ owner: "other" })'`,
    `python -c 'subprocess.run(["gh", "pr", "create", "-R", "other/lib"])'`,
    `ruby -e 'system("gh pr create -R other/lib")'`,
    `python -c 'urlopen(Request("${THEIRS}", data=b"{}"))'`,
    "gh pr create -R other/lib; if then (",
  ],
  foreign: ["hub pull-request -m x", "gh api 'repos/{owner}/{repo}/pulls' -f title=x", "gh mk", "$GH pr create"],
};

const PASSED = {
  plain: [
    "gh mk",
    "gh pr create -H other:fix -b 'See -R other/lib'",
    "gh pr create -R git@github.com:me/app.git",
    'gh pr create -R "me/$NAME"',
    "gh api 'repos/{owner}/{repo}/pulls' -f title=x",
    `curl -d @pr.json ${MINE}`,
    `curl -G -d state=open ${THEIRS}`,
    `curl -d x ${THEIRS}/7/comments`,
    `http ${THEIRS} state==open`,
    `wget ${THEIRS}`,
    `curl -d ${THEIRS} https://example.com/log`,
    `curl -d x --referer ${THEIRS} https://example.com/log`,
    'curl -d a=1 "$HOOK"',
    `python -c 'requests.get("${THEIRS}")'`,
    `python -c 'requests.post("${MINE}")'`,
    `node -e 'o.pulls.create({ owner: "me" })'`,
    "cat open.py",
    "perl -pi -e s/a/b/ open.py",
    "python3 -m pyflakes open.py",
    `python -c 'print("POST ${THEIRS}")'`,
    "gh api graphql -f query='mutation { addPullRequestReview(input: {}) { id } }'",
    "echo hi; if then (",
    "git worktree add ../x && cd ../x && gh pr create",
    "gh pr create --body \"$(cat <<'EOF'\nA (fix)\nEOF\n)\"",
    "git init new && cd new && gh repo create new --source=. --push && gh pr create",
  ],
  foreign: [
    "gh pr create --dry-run",
    "gh pr create --help",
    "gh issue create -t 'pr create'",
    "gh repo fork",
    "gh pr merge 7",
    "gh repo set-default me/lib && gh pr create",
    "GH_REPO=me/lib gh pr create",
    "gh alias set z 'pr create'",
    "git remote set-url origin https://github.com/me/lib && gh pr create",
    `python -c 'print("gh pr create")'`,
  ],
};

const cases = (table, expect) =>
  Object.entries(table).flatMap(([where, lines]) => lines.map((command) => ({ where, expect, input: { command } })));
const bash = (cwd, command) =>
  toEvent({ hook_event_name: "PreToolUse", cwd, tool_name: "Bash", tool_input: { command } });

describe("no-third-party-pr", () => {
  it("judges the corpus and its own cases as labelled", async () => {
    using world = await gateWorld();
    world.write({
      "~/.config/gh/config.yml": "aliases:\n  mk: pr create --fill\n  up: '!gh pr create -R other/lib'\n",
      "plain/open.py": `#!/usr/bin/env python3\nimport requests\nrequests.post("${THEIRS}")\n`,
      "plain/open.sh": "gh pr create -R other/lib\n",
      "plain/q.graphql": "mutation { createPullRequest(input: {}) { id } }",
    });
    const all = [...gateCases("corpus.jsonl", gate.name), ...cases(REFUSED, "block"), ...cases(PASSED, "allow")];
    assertEquals((await misjudged(gate, all, world)).map(({ where, input }) => `${where}: ${input.command}`), []);
  });

  it("judges MCP tools by their input", async () => {
    const tool = "mcp__github__create_pull_request";
    const all = [
      { tool, input: { owner: "other", repo: "lib" }, expect: "block" },
      { tool, input: {}, expect: "block" },
      { tool, input: { owner: "Me", repo: "app" }, expect: "allow" },
      { tool: `${tool}_review`, input: { owner: "other", repo: "lib" }, expect: "allow" },
    ];
    assertEquals(await misjudged(gate, all), []);
  });

  it("follows gh's login, its default repository and an inherited GH_REPO", async () => {
    using world = await gateWorld();
    const cwd = world.path("plain");
    const kind = async (env = {}, line = "gh pr create") =>
      (await new Simulation(cwd, { ...world.env, ...env }).play(gate, bash(cwd, line))).refuse?.class;
    assertEquals(await kind(), "third_party_pr");
    world.write({
      "~/.config/gh/hosts.yml": "\uFEFFgithub.com:\r\n    user: Me\r\nexample.com:\r\n    user: other\r\n",
    });
    assertEquals(await kind(), undefined);
    assertEquals(await kind({ GH_REPO: "other/lib" }), "third_party_pr");
    assertEquals(await kind({ GH_REPO: "other/lib" }, "unset GH_REPO; gh pr create"), undefined);
    await world.git("-C", "plain", "remote", "add", "upstream", "git@github.com:other/lib.git");
    assertEquals(await kind(), "third_party_pr");
    await world.git("-C", "plain", "config", "remote.origin.gh-resolved", "base");
    assertEquals(await kind(), undefined);
  });

  it("shows no token of a remote's URL", async () => {
    using world = await gateWorld();
    await world.git("-C", "plain", "remote", "set-url", "origin", "https://x:dummy@github.com/other/lib.git");
    const { refuse } = await judge(gate, { input: { command: "gh pr create" } }, world);
    assertStringIncludes(refuse.reason, "on github.com/other/lib (from the remote origin");
  });

  it("asks the exemption command only about one literal command", async () => {
    using world = await gateWorld();
    const { default: check } = await gate.load();
    const { analyseShell } = await import("../../core/base/shell/analyse.ts");
    const exemption_command = ["sh", "-c", `grep -q '"title":"yes"' && echo '{"ok":true}'`];
    const config = { owners: ["me"], hosts: ["github.com"], exemption_command };
    const kind = async (line, live = true) => {
      const context = { config, live, env: (name) => world.env[name], analysis: () => analyseShell(line, world.dir) };
      return (await check(bash(world.dir, line), context)).refuse?.class;
    };
    const approved = "gh pr create -R other/lib -b text -t yes";
    assertEquals(await kind(approved), undefined);
    assertEquals(await kind("gh pr create -R other/lib -b text -t no"), "ticket_refused");
    for (
      const line of [`${approved} --fill`, `${approved}; ls`, `${approved} -l "$X"`, `while :; do ${approved}; done`]
    ) {
      assertEquals(await kind(line), "third_party_pr");
    }
    assertEquals(await kind(approved, false), "third_party_pr");
  });

  it("fails closed only for text that may open one", () => {
    const lines = ["gh pr -R a/b create", `curl -d x ${THEIRS}`, "gh pr list", "git pull"];
    assertEquals(lines.filter((line) => gate.failsClosed(bash("/", line), undefined)), lines.slice(0, 2));
  });
});
