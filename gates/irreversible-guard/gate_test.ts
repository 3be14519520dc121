import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gateWorld, judge } from "../../tools/testing/gate_cases.ts";
import { itJudges, verdictOf } from "../../tools/testing/verdicts.ts";
import gate from "./gate.ts";

const refuses = String.raw`
  git reset --hard
  git -C ../main reset HEAD~1 --har
  git clean -xdf
  git -c clean.requireForce=false clean -d
  git push -uf origin feat
  git push origin +feat
  git push --force-with-lease --force
  git push --mirror
  git branch -D feat
  git branch --delete --force feat
  git tag --delete v1
  git branch | xargs git branch -D
  bash -c "git reset --hard"
  eval 'git clean -f'
  how=--hard; git reset $how
  undo() { git reset --hard; }; undo
  git -c alias.undo='reset --hard' undo
  rm -rf /
  sudo rm -rf /*
  rm -rf ~
  rm -fr "$HOME"/*
  rm -r .
  rm -rf ./*
  rm --recursive ..
  cd .. && rm -rf plain
  rm -rf ../pl*
  rm -rf .git
  rm -rf .[a-z]*
  rm -rf "$(git rev-parse --show-toplevel)"
  rm -rf self/
  cd absent; rm -rf *
  find . -delete
  ls -A | xargs rm -rf
  find ~ -type f -delete
  find . -mindepth 1 -exec rm -rf {} +
  python3 -c "import shutil; shutil.rmtree('.')"
  node -e "fs.rmSync('.', { recursive: true })"`;

const asks = String.raw`
  rm -rf "$DIR"
  rm -rf "$DIR"/*
  rm -rf ~/$NAME
  cd "$DIR" && rm -rf *
  echo "; git reset --hard`;

const passes = String.raw`
  git reset --soft HEAD~1
  git reset -- --hard
  git reset --hard --help
  git clean -nfd
  git push --force-with-lease origin feat
  git push -f --dry-run
  git push origin fix-f
  git branch -d feat
  git branch -f feat HEAD
  git tag -a v1 -m -d
  git commit -m "never git reset --hard"
  echo 'rm -rf /'
  grep -rn "git push --force" docs 2>&1
  cat <<EOF > notes.md\ngit clean -fd\nEOF
  ls # rm -rf ~
  rm -rf node_modules dist .cache
  rm -rf build/*
  rm -rf *.egg-info
  rm -rf /tmp/app-build
  rm -f .git/index.lock
  rm -rf self
  find . -name dist | while read d; do rm -rf "$d"; done
  rm -rf [z-a]* .[0-9]*
  ls | grep tmp | xargs rm -rf
  ls; find . -name dist | xargs rm -rf
  cd build && rm -rf *
  d=$(mktemp -d); trap 'rm -rf "$d"' EXIT
  rm -rf "$DIR/build"
  rm -rf "build/$NAME"
  rm -rf "tmp-$ID"
  rm -f "$FILE"
  for d in packages/*/dist; do rm -rf "$d"; done
  find . -name '*.pyc' -delete
  find . -type d -empty -delete
  find build -delete
  find . -name __pycache__ -exec rm -rf {} +
  find . -name node_modules -prune | xargs rm -rf
  rm -rf $(find . -name dist)
  find . -type f | wc -l; rm -rf dist`;

describe("irreversible-guard", () => {
  itJudges(gate, { refuses, asks, passes }, (world) => {
    world.write({ "plain/build/a.o": "" });
    Deno.symlinkSync(".", world.path("plain/self"));
  });

  it("keeps the folders of protected_paths", async () => {
    using world = await gateWorld();
    const config = { [gate.name]: { protected_paths: ["data"] } };
    const verdict = async (command) => verdictOf(await judge(gate, { input: { command }, config }, world));
    assertEquals([await verdict("rm -rf data"), await verdict("rm -rf data/old")], ["refuses", "passes"]);
  });
});
