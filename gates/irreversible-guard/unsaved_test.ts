import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gateWorld, judge } from "../../tools/testing/gate_cases.ts";
import gate from "./gate.ts";

/** `plain` with a.txt and src/b.txt committed, and a branch `other` that adds new.txt. */
async function repository() {
  const world = await gateWorld();
  const git = (line) => world.git("-C", "plain", ...line.split(" "));
  world.write({ "plain/src/b.txt": "b\n" });
  for (const line of ["add .", "commit -qm Files", "switch -qc other"]) await git(line);
  world.write({ "plain/new.txt": "theirs\n" });
  for (const line of ["add .", "commit -qm New", "switch -q main"]) await git(line);
  const expect = async (refused, commands) => {
    const wrong = [];
    for (const command of commands.split(/\s*\n\s*| , /)) {
      if (Boolean((await judge(gate, { input: { command } }, world)).refuse) !== refused) wrong.push(command);
    }
    assertEquals(wrong, [], refused ? "these passed" : "these were refused");
  };
  return { world, git, refuses: (lines) => expect(true, lines), passes: (lines) => expect(false, lines) };
}

const DISCARDS = `git restore . , git restore a.txt , git restore -SW a.txt , git restore --source other a.txt
  git checkout -- . , git checkout . , git checkout a.txt , git checkout HEAD a.txt , git checkout -f , git checkout *.txt
  git checkout -f other , git switch --discard-changes other , git switch -fc next , git rm -f a.txt
  git mv -f src/b.txt a.txt
  git diff --name-only | xargs git checkout , git restore "$FILE" , cd src && git restore ../a.txt`;

describe("irreversible-guard, on work that exists nowhere else", () => {
  it("refuses to discard changes only while there are some", async () => {
    const { world, git, refuses, passes } = await repository();
    using _ = world;
    await passes(DISCARDS);
    world.write({ "plain/a.txt": "edited\n" });
    await refuses(DISCARDS);
    await passes(`git restore --staged a.txt , git checkout -b next , git checkout other , git switch other
      git restore src , git checkout -- src/b.txt , git checkout "$BRANCH" , git stash && git checkout -f other
      git commit -am Save && git restore . , git rm --cached -f a.txt , git rm -r .
      git mv -f a.txt src , git mv -f a.txt A.txt`);
    await refuses("git stash && git stash drop");
    await git("add a.txt");
    await passes("git restore a.txt");
    await refuses("git checkout HEAD -- a.txt");
  });

  it("refuses to overwrite an untracked file, and when git cannot tell", async () => {
    const { world, refuses, passes } = await repository();
    using _ = world;
    world.write({ "plain/new.txt": "mine\n" });
    await refuses(
      `git checkout -f other , git checkout other -- new.txt , cd "$DIR" && git restore . , git -C / restore .`,
    );
    await passes("git checkout -f , git restore .");
  });

  it("keeps a stash until its changes are back", async () => {
    const { world, git, refuses, passes } = await repository();
    using _ = world;
    const drops = "git stash drop , git stash clear , git stash drop stash@{0} , git stash drop 0";
    await passes(drops);
    world.write({ "plain/a.txt": "edited\n" });
    await git("stash");
    await refuses(`${drops} , git stash apply; git stash drop , git stash pop && git restore .`);
    await passes("git stash apply && git stash drop , git stash list");
    await git("stash apply");
    await passes(drops);
  });

  it("lets a remote branch go once it is merged", async () => {
    const { world, git, refuses, passes } = await repository();
    using _ = world;
    for (const name of ["main", "other"]) await git(`update-ref refs/remotes/origin/${name} ${name}`);
    const deletions = "git push origin --delete other , git push origin :other , git update-ref -d refs/heads/main";
    await refuses("git push origin --delete other , git push origin :other , git push -d origin unseen");
    await git("merge -q other");
    await passes(`${deletions} , git push -nd origin unseen`);
    await refuses("git push origin --delete main");
  });

  it("keeps a worktree with changes, and the history", async () => {
    const { world, git, refuses, passes } = await repository();
    using _ = world;
    const removals = "git -C ../main worktree remove --force ../worktree , git -C ../main worktree remove -f worktree";
    const purges = "git reflog expire --expire=now --all";
    await passes(
      `${removals} , ${purges} , git gc --prune=now , git gc , git rebase other , git filter-repo --analyze`,
    );
    world.write({ "worktree/notes.txt": "mine\n" });
    await git("branch -D other");
    await refuses(`${removals} , ${purges} , git filter-branch --tree-filter true , git filter-repo --path src`);
    await git("reflog expire --expire=now --all");
    await refuses("git gc --prune=now , git prune , bfg --delete-files a.txt , java -jar bfg-1.14.0.jar -b 1M");
    await passes("bfg --version");
  });

  it("keeps folders outside the project, unless a commit has all of them", async () => {
    const { world, refuses, passes } = await repository();
    using _ = world;
    world.write({ "papers/a.txt": "", "foreign/lib/a.txt": "", "foreign/docs/a.txt": "", "worktree/dist/a.js": "" });
    await world.git("-C", "foreign", "add", "lib");
    await world.git("-C", "foreign", "commit", "-qm", "Library");
    // The sandbox is in a temporary folder, which a home folder never counts as.
    world.env.HOME = world.dir;
    await refuses(`rm -rf ../papers , rm -r ../papers/* , rm -rf ../foreign , rm -rf ../foreign/docs , rm -rf /srv/data
        rm -rf ../foreign/.git , find ../papers -delete , rm -rf ../worktree/dist , npx rimraf ../papers
        find ../papers -type f -delete , find ../papers -type f | xargs rm , parted /dev/sda mklabel gpt
        rsync -a --delete src/ ../papers , rsync -a --delete-after papers .. , rsync -a --del host:app/ ../papers/`);
    await passes(`rsync -a src/ ../papers , rsync -an --delete src/ ../papers , rsync -a --delete src ../papers
        rsync -a --delete src/ ../new , rsync -a --delete src/ host:/srv , rsync -a --delete ../papers/ src
        rsync -a --delete src/ ../foreign/lib , find ../papers -name '*.tmp' -delete , npx rimraf src
        find ../papers -type f | wc -l; find . -name '*.o' | xargs rm , parted /dev/sda print`);
    await passes(
      "rm -rf ../foreign/lib , rm -rf /tmp/build-1 , rm -rf ../.cache/app , rm -rf src , rm ../papers/a.txt",
    );
    const own = await judge(gate, { where: "main", input: { command: "rm -rf ../worktree/dist" } }, world);
    assertEquals(own, {});
  });
});
