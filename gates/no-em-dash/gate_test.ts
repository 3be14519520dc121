import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gateCases, judge, misjudged } from "../../tools/testing/gate_cases.ts";
import gate from "./gate.ts";
import { SETTINGS } from "./gate.ts";

// In these tables § stands for an em dash.
const dashed = (text) => text.replaceAll("§", "\u2014");
const bash = (command) => ({ input: { command: dashed(command) } });
const said = (message) => ({ message: dashed(message) });
const used = (tool, input) => ({ tool, input: JSON.parse(dashed(JSON.stringify(input))) });

const REFUSED = [
  ...["Done § all green.", "> Il a dit « oui § bien sûr »", "# A § B", "1\u20132", "a ` b § c", "```\nx\n```\na\u2015b"]
    .map(said),
  used("MultiEdit", { edits: [{ new_string: "a" }, { new_string: "b § c" }] }),
  used("NotebookEdit", { new_source: "# a § b" }),
  ...[
    "echo 'a § b'>f",
    "printf 'a § %s\\n' b >> f",
    "git commit -F - <<'E'\na § b\nE",
    "git commit -m \"$(cat <<'E'\na § b\nE\n)\"",
    "tee f <<< 'a § b'",
    "echo 'a § b' | sudo tee -a f >/dev/null",
    "echo 'a § b' | dd of=f",
    "echo 'a § b' | cat - f > g",
    "echo 'a § b' | sort | sed s/a/c/ > f",
    "echo 'a § b' > >(tee f)",
    "{ echo a; echo 'b § c'; } > f",
    "for x in 'a § b'; do echo $x; done > f",
    'T="a § b"; echo "$T" > "$OUT"',
    'echo "$(date) § done" >> f',
    "echo $'a § b\\n' > f",
    "sh -c 'echo \"a § b\" > f'",
    "say() { echo \"$1\" >> f; }; say 'a § b'",
    "sed -i 's/ - / § /g' f",
    "sed -i '' -e 's|,|§|' f",
    "sed -i.bak '3a one § two' f",
    "sed 's/--/§/' f > g",
    "find . -name '*.md' -exec sed -i 's/--/§/' {} +",
    "perl -pi -e 's/--/§/g' f",
    "perl -i -pe 's{--}{§}g' f",
    "awk '{print $1 \" § \" $2}' f > g",
    "jq '.title = \"a § b\"' f > g",
    "yq -i '.title = \"a § b\"' f",
    "python3 -c \"open('f','w').write('a § b')\"",
    "python3 -c \"print('a § b')\" > f",
    "node -e \"require('fs').writeFileSync('f', 'a § b')\"",
    'ruby -e \'File.write("f", "a § b")\'',
  ].map(bash),
];

const PASSED = [
  ...["a - b \u2212 c \u2500", "~~~\na § b\n~~~", "- x\n  ```\n  a § b\n  ```", "``a ` § b``", "&mdash; \\u2014"].map(
    said,
  ),
  used("MultiEdit", { edits: [{ old_string: "a § b", new_string: "a, b" }] }),
  ...[
    "grep -rn '§' . > hits.txt 2>&1",
    "grep -c '§' f; echo done > g",
    "grep -l § * | tee hits",
    "echo \"found $(grep -c '§' f)\" > g",
    "n=$(grep -c '§' f); echo $n > g",
    "grep -q '§' f && echo dirty > g",
    "echo '§' | wc -c > f",
    "echo 'a § b'",
    "echo 'a § b' 2>errors >/dev/null",
    "echo 'a § b' >&2",
    "echo 'a § b' | sed 's/§/-/' > f",
    "echo 'a § b' | tr -d '§' > f",
    "echo ok > 'a § b.txt'",
    "mv 'a § b' c",
    "echo ok > f # a § b",
    "grep § f; printf '\\u2014' > g; echo $'\\u2014' > h",
    "git commit -m 'a § b'",
    "sed -i 's/ § /, /g' f",
    "sed -i '/§/d' f",
    "sed -n '/§/p' f > g",
    "grep -rl '§' . | xargs sed -i -e 's/§/-/g'",
    "perl -CSD -pi -e 's/§/-/g' f",
    "perl -ne 'print if /§/' f > g",
    "awk '/§/ {n++} END {print n}' f > g",
    "jq '.[] | select(.title | contains(\"§\"))' f > g",
    "python3 -c \"print(open('f').read().count('§'))\" > g",
    "python3 -c \"s=open('f').read(); open('f','w').write(s.replace('§', '-'))\"",
  ].map(bash),
];

describe("no-em-dash", () => {
  it("judges the corpus as it is labelled", async () => {
    const cases = gateCases("corpus.jsonl", gate.name);
    assert(cases.length > 0);
    assertEquals(await misjudged(gate, cases), []);
  });

  it("refuses a dash that is said or written", async () => {
    assertEquals(await misjudged(gate, REFUSED.map((one) => ({ ...one, expect: "block" }))), []);
  });

  it("passes code, searches, removals and lookalikes", async () => {
    assertEquals(await misjudged(gate, PASSED.map((one) => ({ ...one, expect: "allow" }))), []);
  });

  it("counts each once, and shows a few", async () => {
    const { refuse } = await judge(gate, bash(`tee a b <<E\n${`one § two${" pad".repeat(20)}\n`.repeat(9)}E`));
    assertStringIncludes(refuse.reason, "Found 9 forbidden characters");
    assertEquals(refuse.reason.match(/^- U\+2014: /gm).length, 5);
    assertEquals([refuse.door, refuse.class], ["no-em-dash-write", "forbidden_dash_write"]);
  });

  it("says so when it cannot read a command", async () => {
    assertStringIncludes((await judge(gate, bash("echo 'a § b > f"))).notice, "syntax error");
  });

  it("takes any list of characters that is not empty", async () => {
    const config = { "no-em-dash": { codepoints: [0x1f680, 93] } };
    assertStringIncludes((await judge(gate, { message: "Go \u{1f680}", config })).refuse.reason, "U+1F680");
    assertEquals([[], [-1], [0x110000], [0]].map((list) => SETTINGS.codepoints.fault(list) !== null), [
      true,
      true,
      true,
      false,
    ]);
  });
});
