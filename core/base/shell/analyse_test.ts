// The commands in these tables are data. None is run.
import { assertEquals, assertMatch } from "@std/assert";
import { after, describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { analyseShell } from "./analyse.ts";

const box = new Sandbox({
  ".git/HEAD": "",
  "sub/keep": "",
  "run.sh": '#!/usr/bin/env bash\ngit "$@"\n',
  "sub/here.sh": 'cd "$(dirname "$0")"\ngit a\n',
  "lib.sh": "B=main\ncd sub\n",
  "windows.sh": "\uFEFF#!/bin/sh\r\n\r\ngit a\r\n",
  "tool.py": "#!/usr/bin/python3\ngit a\n",
  "self.sh": ". ./self.sh\n",
  "large.sh": "#".repeat(256 * 1024 + 1),
});
after(() => box[Symbol.dispose]());
const ROOT = box.path(".");
const gits = (command) => analyseShell(command, ROOT).commands.filter(({ program }) => program === "git");
const shown = ({ text, known }) => known ? text : `?${text}`;

function table(name, view, rows) {
  it(name, () => {
    assertEquals(rows.map(([command]) => [command, view(command)]).filter(([, got], at) => got !== rows[at][1]), []);
  });
}

describe("the commands that would run", () => {
  const view = (command) => gits(command).map(({ args }) => args.map(shown).join(",")).join(" ");

  table(
    "are found wherever they stand",
    view,
    [
      "x; y && z || git a &",
      "x | (y; { git a; })",
      "if x; then y; elif z; then git a; fi",
      "until x; do git a; done",
      "case $x in b) git a;; esac",
      'x="$(git a)"',
      "echo `git a`",
      "diff <(git a) f",
      "cat <<E\n$(git a)\nE",
      "echo ${x:-$(git a)}",
      "[[ $(git a) ]]",
      "echo $((1 + $(git a)))",
      "coproc git a",
      "g\\\nit 'a'",
      "/usr/bin/git a",
      "$(which git) a",
      "${G:-git} a",
      "f() { git $1; }; f a",
      "alias g='git'; g a",
      "alias git='git a'; git",
      "bash -euo pipefail -c 'git a'",
      "sh -c 'git $1' _ a",
      "su me -c 'git a'",
      "eval git a",
      'eval "$(echo git a)"',
      "echo git a | sh",
      "printf '%s\\n' 'git a' | sudo bash -s",
      "sh <<< 'git a'",
      "zsh <<'E'\ngit a\nE",
      "source <(echo git a)",
      "trap 'git a' EXIT",
      "echo a | xargs git",
      "echo a | xargs -I% sh -c 'git %'",
      "parallel -j2 git ::: a",
      "watch -n 1 'git a'",
      "sudo -Eu me X=1 env -u Y nice -n 5 timeout -k 1 9 git a",
      "command exec nohup stdbuf -oL time -p git a",
      "env -S 'git a'",
      "flock f -c 'git a'",
      "script -qc 'git a' /dev/null",
      "strace -f -e open setsid ionice -c3 chrt -f 1 git a",
      "./run.sh a",
      "bash run.sh a",
      ". ./run.sh a",
      "./windows.sh",
      "sh < windows.sh",
      "cat windows.sh | sh",
      'sh -c "$(cat windows.sh)"',
      "cat > n <<'E'\ngit $1\nE\nchmod +x n; ./n a",
      "echo x > n; echo git a >> n; sh n",
      "exit; git a",
    ].map((command) => [command, "a"]),
  );

  table(
    "leave out mentions",
    view,
    [
      "echo git a",
      "# git a",
      "grep 'git a' f",
      "echo '$(git a)'",
      "cat <<'E'\n$(git a)\nE",
      "cat > n <<E\ngit a\nE",
      "f() { git a; }",
      "alias g='git a'",
      "command -v git",
      "sh -n run.sh",
      "cat run.sh",
      "./tool.py",
      "sh -c 'echo git a'",
      "python3 <<E\ngit a\nE",
      "git() { :; }; git a",
      "echo git a | xargs echo",
      "sudo -l git a",
    ].map((command) => [command, ""]),
  );

  table("have their words expanded", view, [
    ["x='a b'; git $x \"$x\"", "a,b,a b"],
    ['x=(a "b c"); x+=(d); git "${x[@]}" ${x[0]} ${x[-1]}', "a,b c,d,a,d"],
    ['x=; y=(); git $x "$x" "${y[@]}"', ""],
    ["for x in a {b,c}; do git $x; done", "a b c"],
    ["git a{b,c{d,e}} {08..10} '{a,b}' @{u} {}", "ab,acd,ace,08,09,10,{a,b},@{u},{}"],
    ["x=; git ${x:-a} ${x-b} ${x:+c} ${Y:-d}", "a,?d"],
    ["x=a/b/c.d; git ${x##*/} ${x%/*} ${x%.d} ${x#*/}", "c.d,a/b,a/b/c,b/c.d"],
    ["HOME=/h; cd /; git ~ ~/a '~' $HOME $PWD ~me", "/h,/h/a,~,/h,/,?~me"],
    ["x=a; git *.c '*.c' $x/$Y \"$(date)\"", "?*.c,*.c,?a/$Y,?$(date)"],
    ["x=a; (x=b); x=c y; git $x", "a"],
    ["x=a; x=b git $x", "a"],
    ["x=a; y && x=b; git $x", "?b"],
    ["git $(pwd >/dev/null || echo b)", "?b"],
    ["x=a; read x; git $x", "?$x"],
    ["x=1; ((x++)); git $x", "?$x"],
    ["x=a; f() { local x=b; }; f; git $x", "a"],
    ['set -- a b; shift; git "$@"', "b"],
    ["x=a; sh -c 'git $x'; export x; sh -c 'git $x'", "?$x a"],
    ["sh -c \"git '$Y' b\"", "?$Y,b"],
    ["ls | xargs git a", "a,?{}"],
    ["find . -exec git a {} \\; -ok git b {} +", "a,?{} b,?{}"],
    [". lib.sh; git $B", "main"],
  ]);

  const dirs = (command) => gits(command).at(-1).dirs.map((dir) => dir?.replace(ROOT, ".") ?? "?").sort().join(" ");
  table("have each directory that they may run in", dirs, [
    ["cd sub; git", "./sub"],
    ["cd gone; git", ". ./gone"],
    ["cd gone && git", "./gone"],
    ["cd gone || git", "."],
    ["cd gone || exit 1; git", "./gone"],
    ["set -eu; cd gone; git", "./gone"],
    ["if cd gone; then git; fi", "./gone"],
    ["x && cd sub; git", ". ./sub"],
    ["(cd sub); cd sub | x; cd sub & sh -c 'cd sub'; git", "."],
    ["cd sub; cd -; git", "."],
    ["pushd sub; pushd /; popd; git", "./sub"],
    ["f() { cd sub; return; cd /; }; f; git", "./sub"],
    ["eval cd sub; git", "./sub"],
    ["source lib.sh; git", "./sub"],
    ["sh sub/here.sh", "./sub"],
    ["env -C sub git", "./sub"],
    ["cd $X && git", "?"],
    ["cd ${X:-sub} && git", "./sub ?"],
    ["cd $X; cd /; git", "/"],
    ["find . -execdir git \\;", "?"],
    ["while x; do git; cd sub; done", ". ./sub"],
    ["mkdir -p a/b; cd a; git", "./a"],
    ["rm -r sub; cd sub; git", ". ./sub"],
    ["git clone --depth 1 host:me/app.git; cd app; git", "./app"],
    ["git -C sub worktree add -b x ../w main; cd w; git", "./w"],
    ['cd sub; cd "$(git rev-parse --show-toplevel)"; git', "."],
  ]);

  const env = (command) => [...gits(command)[0].env].map(([name, word]) => `${name}=${shown(word)}`).join(" ");
  table("have their variables", env, [
    ["A=1; export B=2; C=$X env D=4 git", "B=2 C=?$X D=4"],
    ["A=1 x; export B=2; unset B; git", ""],
    ["A=1 env -i B=2 sh -c git", "B=2"],
  ]);

  table("have their input", (command) => gits(command)[0].stdin && shown(gits(command)[0].stdin), [
    ["git", null],
    ["echo a | git", "a\n"],
    ["x=a; git <<-E\n\t$x\n\tE", "a\n"],
    ["x | git", "?"],
    ["git < f", "?"],
  ]);
});

describe("the files that would change", () => {
  const one = ({ kind, path, glob, recursive }) =>
    (kind === "write" ? "" : recursive ? "--" : "-") + (path ?? `?${glob ?? ""}`).replace(`${ROOT}/`, "");
  const view = (command) => analyseShell(command, ROOT).writes.map(one).join(" ");

  table("are found", view, [
    ...[
      "x>f",
      "x >> f",
      "x 2>f",
      "x &>f",
      "x >|f",
      "x >&f",
      "> f",
      "exec 3<>f",
      "{ x; } > sub/../f",
      "x=$(y > f)",
      "x | tee -a f",
      "dd if=a of=f",
      "cp -r a f",
      "install -m 644 a f",
      "ln -sf a f",
      "touch -d now f",
      "truncate -s 0 f",
      "sort -o f a",
      "sed -i s/a/b/ f",
      "sed -Ei '' -e p f",
      "sed --in-place=.bak p f",
      "sed -n 's/a/b/w f' a",
      "perl -pi -e s/a/b/ f",
      "gawk -i inplace 1 f",
      "awk '{print > \"f\"}' a",
      "curl -fsSLo f u",
      "curl -O http://h/f?a",
      "curl --referer http://h/g -O http://h/f",
      "wget --user-agent a/1 http://h/f",
      "wget -qO f u",
      "python3 -c \"open('a'); open('f', mode='a')\"",
      "python <<E\np = Path('f')\np.write_text(x)\nE",
      "node -e 'fs.appendFileSync(\"f\", x)'",
      "perl -e 'open(F, \">f\")'",
      "php -r 'file_put_contents(\"f\", 1);'",
    ].map((command) => [command, "f"]),
    ["cp a b sub", "sub/a sub/b"],
    ["cp -t d x/a", "d/a"],
    ["mv a sub", "sub/a -a"],
    ["rm -- -a {b,c}", "--a -b -c"],
    ["rm --rec a /*", "--a --?/*"],
    ["find sub -delete; find sub -name a -delete", "--sub -?sub/**"],
    ["python3 -c \"shutil.rmtree('a'); os.remove(x)\"", "--a -?"],
    ["cd gone; x > f", "f gone/f"],
    ["x > $F", "?"],
    ["x > ${F:-f}", "f ?"],
  ]);

  table(
    "leave out what is no file or is only read",
    view,
    [
      "x 2>&1 >&2 3>&-",
      "x >/dev/null 2>/dev/stderr",
      "x < f",
      "echo '> f'",
      "[[ a > f ]]",
      "((a > f))",
      "cat <<E\n> f\nE",
      "sed s/a/b/ f",
      "perl -Mstrict -ne print f",
      "curl -o - u",
      "tee",
      "rm --help",
      "rsync a host:f",
      "x > >(y)",
      "python3 -c \"print(open('f', 'rb').read())\"",
      "python3 -c \"print('os.remove(f)')\"",
    ].map((command) => [command, ""]),
  );

  it("have the text that goes into them", () => {
    const { writes, heredocs } = analyseShell("x=a; cat <<E > f\n$x $(y z)\nE\nsed -i s/old/new/ f", ROOT);
    assertEquals([writes.map(({ content }) => content), heredocs], [[["a \n"], ["new"]], ["$x $(y z)\n"]]);
  });
});

describe("what cannot be read", () => {
  for (
    const [name, command, why] of [
      ["an open quote", "echo 'a", /syntax error/],
      ["an error inside -c", "sh -c 'if'", /syntax error/],
      ["an error inside a substitution", "echo $(fi)", /syntax error/],
      ["a large script", "sh large.sh", /256 KiB/],
      ["a script that sources itself", ". self.sh", /deeply/],
      ["deep substitutions", `${"x $(".repeat(100)}${")".repeat(100)}`, /deeply/],
      ["a chain of wrappers", `${"env ".repeat(300)}x`, /deeply/],
      ["a function that doubles", "f() { f; f; }; f", /deeply/],
      ["a variable that doubles", `x=a; ${"x=$x$x; ".repeat(60)}`, /too much/],
      ["a path that keeps growing", "cd a && ".repeat(20_000) + "x", /too much/],
      ["braces that multiply", `x ${"{a,b}".repeat(40)}`, /too much/],
    ]
  ) {
    it(`reports ${name}, and keeps what came before`, () => {
      const { unreadable, commands } = analyseShell(`git a\n${command}`, ROOT);
      assertMatch(unreadable ?? "", why);
      assertEquals(commands[0].program, "git");
    });
  }

  it("does not parse a text that only nests", () => {
    assertEquals(analyseShell("$(".repeat(500_000), ROOT).unreadable, "it is nested too deeply");
  });

  it("reads a megabyte, and reports three", () => {
    const heredoc = (lines) => analyseShell(`cat > f <<E\n${"a line $X\n".repeat(lines)}E`, ROOT).unreadable;
    assertEquals([heredoc(100_000), heredoc(300_000)], [null, "it is longer than 2 MiB"]);
  });
});
