import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { toEvent } from "../../core/host/claude/hooks.ts";
import { gateCases, gateWorld, judge, misjudged } from "../../tools/testing/gate_cases.ts";
import { Simulation } from "../kit/simulation.ts";
import gate from "./gate.ts";

const REFUSED = {
  main: [
    "d=$(mktemp -d); git commit -m x",
    "cd $(mktemp -d -p .) && git commit -m x",
    "cd $(mktemp -d --tmpdir=.) && git commit -m x",
    "cd $(mktemp -d tmp.XXXX) && git reset --hard",
    'cd $(mktemp -d -p "$DIR") && git stash',
    'cd "$(mktemp -du)"; git stash',
    "cd /tmp/absent-$$; git stash",
    "a=$(mktemp -d -p .); b=$(mktemp -d -p .); git init $a; git -C $b stash",
    "git checkout feat",
    "git checkout -",
    "git switch --detach main",
    "git checkout main -- a.txt",
    "git checkout .",
    "git switch --discard main",
    "git restore -SW a",
    "git reset --har",
    "git reset origin/main",
    "git reset abc1234 --",
    "git stash",
    "git stash -m list",
    "git stash pop",
    "git commit -m --dry-run",
    "git commit -m -h",
    "git pull",
    "git pull --ff-only --rebase",
    "git merge --ff-only --no-ff feat",
    "git clean -f -e -n",
    "git bisect start",
    "git read-tree -mu HEAD",
    "git checkout-index -af",
    "git rm -rf src",
    "git symbolic-ref HEAD refs/heads/feat",
    "git update-ref HEAD abc",
    "git apply fix.patch",
    "git branch -m old",
    "git -c alias.x='reset --hard' x",
    "git -c 'alias.x=!git stash' x",
    "git config alias.z stash && git z",
    "git co feat",
    "git nuke",
    "git wrap --hard",
    "(cd {WORKTREE}); git commit",
    'cd "$DIR" && git commit',
    "cd missing; git stash",
    "git stash; if then (",
    "bash wipe.sh",
    "$(which git) stash",
    "rm .claude/auto-worktree",
    "mv .claude /tmp/x",
    "git rm .claude/auto-worktree",
    "rm -rf .git",
    "rm .claude/*",
    "rm -rf src",
    "rm -rf *",
    "rm src/*.ts",
    "rm -rf app/[user-id] .git",
    "git worktree remove --force {WORKTREE}",
  ],
  worktree: [
    "git branch -D main",
    "git branch -f main HEAD",
    "git branch -M feat main",
    "git checkout -B main",
    "git switch -C main",
    "git worktree add -B main ../x",
    "git update-ref -d refs/heads/main",
    "git update-ref --stdin",
    "git push origin :main",
    "git push --delete origin main",
    "git push --mirror",
    "git push -f --all",
    "git push --force-with-lease origin HEAD:main",
    'git push -f origin "$BRANCH"',
    "git checkout main && git push -f",
    "git fetch origin +feat:main",
    "git filter-repo --path a",
    "GIT_DIR={MAIN}/.git git commit",
    "git --work-tree={MAIN} checkout .",
    "git -C .. -C main stash",
    "rm -rf {MAIN}",
  ],
  plain: ["git -C {MAIN}/src commit", "export GIT_DIR={MAIN}/.git; git reset --hard", "git -C {MAIN} nuke"],
};

const PASSED = {
  main: [
    "cd $(mktemp -d); git init; git commit -m x",
    'd=$(mktemp -d /tmp/x.XXXXXX); git clone . "$d/r"; cd "$d/r" && git checkout v1',
    'd=$(mktemp -dt try); git worktree add "$d" HEAD~1; git -C "$d" reset --hard',
    'd=$(mktemp -d "${TMPDIR:-/tmp}/x.XXXX") && git -C "$d" commit -m x',
    "d=/tmp/try-$$-$RANDOM; mkdir -p $d && cd $d && git init && git commit -m x",
    'wt=../app-$(date +%Y%m%d-%H%M); git worktree add "$wt" -b x && cd "$wt" && git commit -m x',
    "git checkout",
    "git switch -q main",
    "git reset",
    "git reset src/b.ts",
    "git reset feat -- a",
    "git reset src",
    "git clean -nfd",
    "git commit --dry-run",
    "git pull --ff-only",
    "git merge --ff-only origin/main",
    "git bisect log",
    "git rm -f --cached a",
    "git symbolic-ref --short HEAD",
    "git apply --check a.patch",
    "git stash -h",
    "git --help reset",
    "git push origin main",
    "git push -nf origin main",
    "git branch -f feat main",
    "git branch -dr origin/main",
    "git branch --merged main | xargs git branch -d",
    "git fetch origin main:main",
    "git st",
    "git push -f --tags",
    'git -C "$DIR" status',
    "git status; if then (",
    "rm -rf dist node_modules",
    "rm -f .git/index.lock",
    "rm -f *.log",
    "rm -r app/[user-id]",
    "find . -name '*.pyc' -delete",
    "git worktree remove {WORKTREE}",
    "git init tmp && git -C tmp commit",
    "git worktree add .claude/worktrees/x -b x && cd .claude/worktrees/x && git commit && git push -f",
    "git worktree add ../x\ncd ../x\ngit commit",
    "git clone https://example.com/a/b.git && cd b && git checkout v2",
  ],
  worktree: [
    "git reset --hard origin/main",
    "git rebase main",
    "git nuke",
    "git push -f",
    "git push -f origin main:feat",
    'git push -f origin "fix/$NAME"',
    'git push -f origin "$SHA:refs/heads/feat"',
    'git push origin "$BRANCH"',
    'git push -f origin "$(git branch --show-current)"',
    "git branch -m better",
    "git checkout -B feat main",
    "rm -rf src",
  ],
  plain: ["git reset --hard", "git push -f origin main", 'cd "$DIR" && git stash', "git stash; if then ("],
};

const cases = (table, expect) =>
  Object.entries(table).flatMap(([where, lines]) => lines.map((command) => ({ where, expect, input: { command } })));
const bash = (cwd, command) =>
  toEvent({ hook_event_name: "PreToolUse", cwd, tool_name: "Bash", tool_input: { command } });

describe("main-checkout-guard", () => {
  it("judges the corpus and its own cases as labelled", async () => {
    using world = await gateWorld();
    world.write({
      "main/src/a.ts": "",
      "main/dist/a.js": "",
      "main/wipe.sh": "git clean -fd\n",
      "~/.gitconfig":
        '[alias]\nco = checkout\nst = status\nnuke = !git clean -fd\nwrap = "!f() { git reset $1; }; f"\n',
    });
    await world.git("-C", "main", "add", "src");
    const all = [...gateCases("corpus.jsonl", gate.name), ...cases(REFUSED, "block"), ...cases(PASSED, "allow")];
    assertEquals((await misjudged(gate, all, world)).map(({ where, input }) => `${where}: ${input.command}`), []);
  });

  it("detects the default branch, and protects a listed root", async () => {
    using world = await gateWorld();
    const config = { [gate.name]: { protected_roots: [world.path("plain")], note: "Ask Ops." } };
    const reason = async (command) => (await judge(gate, { input: { command }, config }, world)).refuse?.reason;
    await world.git("-C", "plain", "branch", "-m", "master");
    assertStringIncludes(await reason("git push -f"), "default branch master");
    await world.git("-C", "plain", "update-ref", "refs/remotes/origin/release/2", "HEAD");
    await world.git("-C", "plain", "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/release/2");
    assertStringIncludes(await reason("git push -f origin release/2"), "Ask Ops.");
    assertEquals(await reason("git push -f origin main"), undefined);
  });

  it("stays armed for the session once the marker has gone", async () => {
    using world = await gateWorld();
    const cwd = world.path("main");
    const session = new Simulation(cwd, world.env);
    await session.play(gate, bash(cwd, "ls"));
    Deno.removeSync(world.path("main/.claude/auto-worktree"));
    assert((await session.play(gate, bash(cwd, "git stash"))).refuse);
    assertEquals(await new Simulation(cwd, world.env).play(gate, bash(cwd, "git stash")), {});
  });

  it("needs no git for what cannot be refused, and fails closed only for what can", async () => {
    using world = await gateWorld();
    const cwd = world.path("main");
    const withoutGit = new Simulation(cwd, { PATH: world.tmp });
    for (const line of ["git status", "git push origin feat", "git stash list", "git pull --ff-only", "npm test"]) {
      assertEquals((await withoutGit.play(gate, bash(cwd, line))).refuse, undefined);
    }
    const closed = (line, dir = cwd) => gate.failsClosed(bash(dir, line), { protected_roots: [] });
    const lines = ["git -C . reset --hard", "git push origin +main", "git log", "git stash list", "git push origin a"];
    assertEquals(lines.filter((line) => closed(line)), lines.slice(0, 2));
    assertEquals(closed("git reset --hard", world.path("plain")), false);
  });
});
