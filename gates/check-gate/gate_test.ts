import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { judge } from "../../tools/testing/gate_cases.ts";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import gate from "./gate.ts";
import { SETTINGS } from "./settings.ts";

// Made up, and put together here so that no scanner takes this file for a leak.
const RANDOM = "q7Zp2Lm9Xc4Vb8Nk" + "3Rt6Yw1Hs5Df0GjUaE2i";
const TOKEN = `ghp_${RANDOM}`;
const KEY = (body) => `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${body}\n-----END RSA PRIVATE KEY-----\n`;
const CONFLICT = `${"<".repeat(7)} HEAD\na\n=======\nb\n${">".repeat(7)} feat\n`;

const FILES = {
  "plain/ok.json": '\uFEFF{\r\n  "a": 1,\r\n  "b": 2\r\n}\r\n',
  "plain/noted.json": '{\n  // why\n  "a": 1\n}\n',
  "plain/bad.json": '{"a": 1,,}',
  "plain/ok.yml": "a: 1\nb: '{{ x }}'\n",
  "plain/chart.yaml": "{{- if .Values.on }}\na: 1\n{{- end }}\n",
  "plain/old.ts": `const a = "${TOKEN}";\n${CONFLICT}`,
};

const write = (file_path, content) => ({ tool: "Write", input: { file_path, content } });
const edit = (file_path, old_string, new_string) => ({ tool: "Edit", input: { file_path, old_string, new_string } });
const shell = (command) => ({ input: { command } });

const TABLE = {
  secrets: [
    write("a.ts", `const a = "${TOKEN}";`),
    write("a_test.ts", `const a = "${TOKEN}";`),
    write("a.py", `api_key = "${RANDOM}"`),
    write(".env.example", `TOKEN=${TOKEN}`),
    write("a.ts", `connect("postgres://app:${RANDOM}@db/app")`),
    write("deploy.txt", KEY(RANDOM + RANDOM)),
    edit("ok.yml", "1", TOKEN),
    { tool: "NotebookEdit", input: { notebook_path: "a.ipynb", new_source: TOKEN } },
    shell(`echo "KEY=${TOKEN}" >> "$OUT"`),
    shell(`sed -i 's/KEY/${TOKEN}/' a.ts`),
  ],
  conflict_markers: [write("a.ts", CONFLICT), write("a.md", CONFLICT), shell(`cat > a.c <<'E'\n${CONFLICT}E`)],
  syntax: [
    write("new.json", '{"a": 1,}'),
    write("package.json", '{ // no\n"a": 1}'),
    write("tsconfig.json", '{"a": 1 "b": 2}'),
    write("new.yaml", "a: 1\n---\nb: [1\n"),
    write("new.yaml", "a: !Ref b\n  c: 1\n"),
    write("new.yaml", "a: 1\na: 2\n"),
    write("ci.yml", "a: ${{ b }}\n c: 1\n"),
    edit("ok.json", '1,\n  "b"', '1\n  "b"'),
    edit("noted.json", "1", "[1"),
    edit("ok.yml", "a: 1", "a: b: c"),
    shell(`echo '{"a": }' > new.json`),
    shell(`echo '{"c": 3}' >> ok.json`),
    shell(`cd sub && tee a.yml <<'E'\na: [\nE`),
  ],
  pass: [
    write("a.ts", 'const password = "hunter22"; const token = process.env.GITHUB_TOKEN_2024;'),
    write("a.ts", 'const secret = "prod/payments/stripe-key-v2"; token = oauth2AccessTokenResponse;'),
    write("a.ts", `const digest = "${RANDOM}"; const id = "AKIAIOSFODNN7EXAMPLE";`),
    write("a.md", `ghp_${"x".repeat(36)} or sk-ant-api03-your-key-goes-here\n${KEY("...")}`),
    write("tests/a.py", `api_key = "${RANDOM}"`),
    write(".env.local", `TOKEN=${TOKEN}`),
    edit("old.ts", `a = "${TOKEN}"`, `b = "${TOKEN}"`),
    write("old.ts", `// more\n${CONFLICT}`),
    write("a.md", `Title\n=======\n\n\`\`\`\n${CONFLICT}\`\`\`\n`),
    write("fix.patch", CONFLICT),
    write("tsconfig.build.json", '{"a": 1,}'),
    write("new.json", '{\n // why\n "a": 1 }'),
    write("new.json", '{"a": 1}\n{"a": 2}\n'),
    write("new.json", '{"port": ${PORT}}'),
    write("new.json", ""),
    write("testdata/a.json", "{"),
    write("new.yaml", "a: 1\n---\na: !Sub '${x}'\nb: !If\n  - [!Ref c, !!python/name:d.e '']\n"),
    write("new.yaml", "a: &a {x: 1}\nb: &b {y: 1}\nc:\n  <<: [*a, *b]\n  x: 2\n"),
    write("new.yaml", "{% if a %}\nb: {{ c }}\n{% endif %}\n"),
    edit("bad.json", "1", "2"),
    edit("noted.json", "1", "1,"),
    edit("chart.yaml", "a: 1", "a: 2"),
    edit("ok.json", "missing", "{"),
    shell(`echo '{' > new.json; echo '"a": 1}' >> new.json`),
    shell(`printf '{"a": %s}\\n' 1 > new.json`),
    shell(`cat > new.json <<E\n{"a": $COUNT, "b": $(date +%s)}\nE`),
    shell(`for a in $(ls); do echo "- $a" >> new.yml; done`),
    shell(`echo 'c: 3' >> ok.yml`),
    shell(`sed -i 's/1/2/' ok.json`),
    shell(`jq '.a = 2' ok.json > t && mv t ok.json`),
    shell(`echo '{' > new.json; node body.js >> new.json`),
    shell(`grep -r ${TOKEN} . > /dev/null`),
    { ...write("gen/a.json", "{"), config: { "check-gate": { ignore: ["gen/"] } } },
    { ...write("a.json", "{"), config: { "check-gate": { built_in: ["secrets"] } } },
  ],
};

describe("check-gate", () => {
  for (const [expected, cases] of Object.entries(TABLE)) {
    it(expected, async () => {
      using box = new Sandbox(FILES);
      const wrong = [];
      for (const one of cases) {
        const { refuse } = await judge(gate, one, box);
        if ((refuse?.class ?? "pass") !== expected) wrong.push([one.input, refuse]);
        assert(!refuse?.reason.includes(RANDOM));
      }
      assertEquals(wrong, []);
    });
  }

  it("runs no command in a backtest", async () => {
    using box = new Sandbox(FILES);
    const config = { "check-gate": { before: [{ run: ["false"] }], start: [{ run: ["false"] }] } };
    assertEquals(await judge(gate, { ...write("a.ts", "a"), config }, box), {});
    assertEquals(await judge(gate, { event: "SessionStart", config }, box), {});
  });

  it("names what is wrong with a command", () => {
    const table = [
      [{ run: "npm test" }, '"run"'],
      [{ run: ["lint"], files: "*.ts" }, '"files"'],
      [{ run: ["lint"], glob: ["*.ts"] }, '"glob"'],
      [{ run: ["lint"], timeout_seconds: 301 }, "at most 300"],
      [{ run: ["sh", "-c", "lint {file}"] }, "argument of its own"],
      [{ run: ["lint", "{files}"] }, "cannot use {files}"],
    ];
    for (const [command, words] of table) assertStringIncludes(SETTINGS.after.fault([command]), words);
  });
});
