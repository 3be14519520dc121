// What kind of file a path names. Paths are relative to the project, so that the folders above it do not count.
import { basename, dirname, extname } from "@std/path";

const TEST_FOLDERS = new Set(
  "test tests __tests__ __mocks__ __snapshots__ spec e2e cypress _files testdata".split(" "),
);
const MIGRATION_FOLDERS = new Set(["migrations", "alembic"]);
const FREE_NAMES = new Set(["plan.md", "capabilities.md", "debug.md", "__init__.py", "conftest.py"]);
const SOURCE_FOLDERS = new Set(["src", "lib", "app"]);
const CODE = new Set(
  "c cc cjs clj cpp cs dart ex exs go h hpp hs java js jsx kt lua m mjs mts php pl py rb rs scala sh svelte swift ts tsx vue zig"
    .split(" "),
);

function isUnder(path: string, folders: ReadonlySet<string>): boolean {
  return dirname(path).toLowerCase().split("/").some((folder) => folders.has(folder));
}

export function isTestPath(path: string): boolean {
  return isUnder(path, TEST_FOLDERS) || /[a-z\d.]Tests\/|\bsrc\/[a-z]+Test\//.test(path) ||
    /^test_|^tests?\.\w+$|(?:[._](?:tests?|spec)|\.e2e-spec|\.cy)\.\w+$|[a-z\d]Tests?\.\w+$/.test(basename(path));
}

/** Whether it may be written before any approval. */
export function isExempt(path: string): boolean {
  // The folder itself counts as what it holds, for `cp x tests`.
  const within = `${path}/x`;
  return isTestPath(path) || isUnder(within, TEST_FOLDERS) || isUnder(within, MIGRATION_FOLDERS) ||
    FREE_NAMES.has(basename(path)) || (path.startsWith(".claude/") && path.endsWith(".md"));
}

export function isSource(path: string): boolean {
  return CODE.has(extname(path).slice(1).toLowerCase()) && !isExempt(path);
}

/** Whether a new file there needs a test first. */
export function needsTest(path: string): boolean {
  return isSource(path) && isUnder(path, SOURCE_FOLDERS) && !path.endsWith(".d.ts");
}

/** Where the tests of a source file usually are. */
export function usualTests(path: string): string[] {
  const extension = extname(path);
  const stem = basename(path, extension);
  const names = [`test_${stem}`, ...["_test", ".test", ".spec", "_spec", "Test", "Tests"].map((end) => stem + end)];
  const folder = dirname(path);
  const folders = ["test", "tests", "spec"].flatMap((tests) => [
    tests,
    `${tests}/unit`,
    folder.replace(/(?<=^|\/)(?:src|lib|app)(?=\/|$)/, tests),
  ]);
  return [folder, `${folder}/__tests__`, folder.replace("src/main", "src/test"), ...folders]
    .flatMap((folder) => names.map((name) => `${folder}/${name}${extension}`));
}

export function hasTest(text: string): boolean {
  return /\b(?:def test|func [Tt]est|fn test_|function test|Deno\.test\b|deftest |testWidgets\()|(?<![.\w])(?:it|test|describe)(?:\.\w+)?(?:\(| ["'])|@(?:Parameterized)?Test\b|#\[(?:\w+::)?test\]|\[(?:Fact|Theory|Test(?:Method|Case)?)[(\]]|\bTEST(?:_[FP]|_CASE)?\(/
    .test(text);
}

export function hasAssertion(text: string): boolean {
  return /\b(?:assert|XCTAssert|expect[({ _.]|pytest\.raises|t\.(?:Error|Fatal|Fail)|require\.[A-Z])|\.should\b/i.test(
    text,
  );
}
