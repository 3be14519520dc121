// Each kind of evidence, as projects in Python, Go, Rust and JavaScript would type it.
import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { lintFiles } from "../../../tools/testing/lint.ts";

const empty = (names) => Object.fromEntries(names.split(" ").map((name) => [name, ""]));
const PY = {
  ...empty("ferry/__init__.py ferry/api/routes.py ferry/api/deps.py ferry/cli.py tests/test_cli.py docs/index.md"),
  "ferry/booking.py": "class Booking:\n    def confirm_seat(self): ...\n",
  "pyproject.toml":
    '[project]\nname = "ferry"\nversion = "3.2.0"\n[tool.ruff]\nline-length = 100\n[tool.ruff.lint]\nselect = ["E", "T201", "TID251"]\n' +
    '[tool.ruff.lint.flake8-tidy-imports.banned-api]\n"requests".msg = "Use httpx"\n',
  "Makefile": "test:\n\tpytest\nfmt:\n\truff format\nserve:\n\tuvicorn ferry\n",
};
const GO = {
  ...empty("cmd/relay/main.go internal/queue/retry.go internal/store/pg.go internal/store/pg_test.go"),
  "internal/queue/queue.go": "package queue\ntype Queue struct{}\nfunc (q *Queue) PushBatch() {}\n",
  "go.mod": "module example.com/relay\n\ngo 1.23\n",
  "Makefile": "build:\n\tgo build\ntest:\n\tgo test\nproto-%:\n\tbuf generate\n",
  ".golangci.yml":
    "linters:\n  enable: [depguard]\nlinters-settings:\n  depguard:\n    rules:\n      main:\n        deny:\n          - pkg: github.com/pkg/errors\n",
};
const RUST = {
  ...empty("src/main.rs src/lexer.rs src/eval/mod.rs src/eval/scope.rs tests/golden.rs benches/parse.rs"),
  "src/parser.rs": "pub struct Parser;\nimpl Parser { pub fn next_token(&self) {} }\n",
  "Cargo.toml": '[package]\nname = "quill"\nversion = "0.9.1"\nedition = "2021"\n',
  "justfile": "check:\n  cargo check\nbench:\n  cargo bench\nfmt:\n  cargo fmt\n",
};
const JS = {
  ...empty("src/app.ts src/routes/home.ts src/routes/cart.ts src/dates.ts web/page.tsx web/theme.css"),
  "package.json": JSON.stringify({
    name: "kiosk",
    version: "5.0.0",
    scripts: { dev: "vite", build: "tsc", test: "vitest" },
  }),
  ".eslintrc.json": JSON.stringify({
    rules: { "no-restricted-imports": ["error", "moment", "lodash"], "no-var": "error", "eqeqeq": "off" },
  }),
  ".claude/agents/api-reviewer.md": "---\nname: api-reviewer\ndescription: Reviews routes\n---\n",
};
const fence = (text, language = "") => `\`\`\`${language}\n${text}\n\`\`\``;

const FOUND = [
  [PY, fence("uv run pytest tests/test_booking.py -x", "bash"), "missing-path"],
  [GO, fence("go run ./cmd/worker/main.go", "sh"), "missing-path"],
  [RUST, "The grammar is in `src/grammar.rs`.", "missing-path"],
  [PY, "Routers live in `src/api/`.", "missing-path"],
  [GO, "Storage code is under `pkg/store/`.", "missing-path"],
  [RUST, fence("src/\n|-- main.rs\n|-- lexer.rs\n|-- parser.rs\n`-- codegen.rs"), "missing-path"],
  [PY, "- `ferry/`\n  - `cli.py`: commands\n  - `booking.py`: seats\n  - `fares.py`: prices", "missing-path"],
  [GO, "* internal/\n    * queue/\n        * queue.go\n        * retry.go\n        * dead.go", "missing-path"],
  [PY, "Run `make typecheck` before pushing.", "missing-script"],
  [RUST, fence("just coverage", "sh"), "missing-script"],
  [JS, "Start Storybook with `npm run storybook`.", "missing-script"],
  [PY, "Reserve through `Booking.hold_seat()`.", "missing-name"],
  [GO, `Enqueue through \`Queue\`:\n\n${fence("err := queue.PushMany(jobs)", "go")}`, "missing-name"],
  [RUST, "Look ahead with `Parser::peek_token()`.", "missing-name"],
  [JS, "Ask the `css-reviewer` subagent to look at style changes.", "missing-agent"],
  [RUST, "**Project version**: 0.7.0", "stale-version"],
  [PY, "The current version is 2.8.1.", "stale-version"],
  [GO, "`internal/` contains 11 Go files.", "stale-count"],
  [JS, "- Use moment.js for dates.", "against-linter"],
  [JS, "- Prefer Lodash for collection helpers.", "against-linter"],
  [PY, "- Make HTTP calls with `requests`.", "against-linter"],
  [GO, "- Wrap errors with `github.com/pkg/errors`.", "against-linter"],
  [PY, "- Maximum line length is 100 characters.", "enforced"],
  [JS, "- Don't use `var`.", "enforced"],
  [
    GO,
    "## A\n\n- **Context:** Pass the request context as the first argument of every call.\n\n## B\n\nPass the request context as the first argument of every call.",
    "duplicate",
  ],
  [
    RUST,
    "- Write commit messages in English.\n- Keep functions short.\n- Write commit messages in German.",
    "contradiction",
  ],
  [PY, "_Last reviewed: 2025-04-02_", "asks-nothing"],
  [RUST, `## Recipes\n\n${fence("just check\njust bench\njust fmt", "sh")}`, "listable"],
  [
    JS,
    `## 常用命令\n\n${
      fence("npm run dev    # 启动开发服务器\nnpm run build  # 构建\nnpm run test   # 运行测试", "bash")
    }`,
    "listable",
  ],
  [RUST, "## Layout\n\n- src/\n  - main.rs\n  - lexer.rs\n  - parser.rs", "listable"],
];
const SILENT = [
  [PY, "Decision records live in `docs/adr/`."],
  [PY, "Record each design choice in `docs/choices/`, one file each."],
  [PY, "Name a test after its module, so `ferry/x.py` has `tests/test_x.py`."],
  [PY, fence("pytest tests/test_<module>.py::test_name", "bash")],
  [PY, "Coverage lands in `htmlcov/index.html`."],
  [GO, fence("go build -o bin/relay ./cmd/relay\n./bin/relay --help", "sh")],
  [GO, "Use `net/http` and `log/slog` from the standard library."],
  [GO, "Liveness is at `/internal/health`, and fixes start from `release/1.x`."],
  [GO, fence("go test ./internal/... -race", "sh")],
  [GO, "Regenerate stubs with `make proto-go`."],
  [GO, "Please make sure that retries make progress."],
  [GO, "Wrap with `fmt.Errorf` and compare with `errors.Is()`."],
  [
    { ...GO, "internal/queue/queue.go": "package queue\ntype Queue struct {\n\tlist.List // held\n}\n" },
    "Add with `Queue.PushBack()`.",
  ],
  [{ ...RUST, "src/parser.rs": "#[derive(clap::Parser)]\npub struct Parser;\n" }, "Tests call `Parser::parse_from()`."],
  [RUST, "Build one with `Parser::try_from()`."],
  // With no history, it may be the version of the page.
  [RUST, "**Version**: 0.7.0"],
  [RUST, "The binary is `target/release/quill`."],
  [RUST, "Prefer `Option::map_or_else()` to a `match` with two arms."],
  [RUST, "`Parser::bump_token()` was renamed last year."],
  [RUST, fence("cargo install quill --version 0.4.0", "sh")],
  [RUST, `\`quill init\` creates:\n\n- book/\n  - src/\n    - intro.md\n  - book.toml`],
  [RUST, "- `src/`\n  - `src/main.rs` starts it\n  - `src/lexer.rs` splits words\n  - `tests/golden.rs` covers both"],
  [PY, "- `ferry/`\n  - `cli.py`: never import it from the API\n  - `booking.py`\n  - `__init__.py`"],
  [PY, "`tests/` holds 1 Python file."],
  [PY, "- Batch requests to the port authority, and use one session for all requests."],
  [JS, "- Use date-fns, not moment.js."],
  [JS, "- We used Moment.js until the rewrite."],
  [JS, "- Use the moment of checkout as the order's time."],
  [JS, "- Always compare with `===`."],
  [JS, "Use the `Explore` agent for wide searches."],
  [JS, "- Write comments in English.\n- Write comments in French in `web/`, as the only exception."],
  [
    GO,
    "## Queue\n\n- Run the tests of this package with the race detector on.\n\n## Store\n\n- Run the tests of this package against a real database.",
  ],
  [JS, `## 禁止执行的命令\n\n${fence("npm run dev\nnpm run build\nnpm run test", "bash")}`],
  [JS, `## 常用命令\n\n${fence("npm run dev    # 端口被占用时会失败\nnpm run build\nnpm run test", "bash")}`],
];

async function kindsFor(files, text) {
  const { findings, suggestions } = await lintFiles({
    ...files,
    "CLAUDE.md": `# Notes\n\nAnswer briefly.\n\n${text}\n`,
  });
  return [...new Set([...findings, ...suggestions].map(({ kind }) => kind))];
}

describe("lint in other languages' projects", () => {
  for (const [files, text, kind] of FOUND) {
    it(`gives ${kind} for ${JSON.stringify(text.slice(0, 60))}`, async () =>
      assertEquals(await kindsFor(files, text), [kind]));
  }
  for (const [files, text] of SILENT) {
    it(`is silent on ${JSON.stringify(text.slice(0, 60))}`, async () => assertEquals(await kindsFor(files, text), []));
  }
});
