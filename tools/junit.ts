export interface Counts {
  passed: number;
  failed: number;
  skipped: number;
}

/** How the report joins a suite's name to its test's. */
const SEPARATOR = " &gt; ";

function suitesOf(name: string): string[] {
  const parts = name.split(SEPARATOR);
  return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join(SEPARATOR));
}

/**
 * Counts the tests in Deno's JUnit report, which lists each `describe` as a test too. A suite is counted only when it
 * failed by itself, as when one of its hooks throws.
 */
export function countTests(report: string): Counts {
  const entries = report.split('<testcase name="').slice(1).map((entry) => ({
    name: entry.slice(0, entry.indexOf('"')),
    outcome: /<(failure|error)\b/.test(entry) ? "failed" : entry.includes("<skipped") ? "skipped" : "passed",
  } as const));
  const suites = new Set(entries.flatMap(({ name }) => suitesOf(name)));
  const explained = new Set(
    entries.filter(({ outcome }) => outcome === "failed").flatMap(({ name }) => suitesOf(name)),
  );
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { name, outcome } of entries) {
    if (!suites.has(name) || (outcome === "failed" && !explained.has(name))) counts[outcome]++;
  }
  return counts;
}

/** The files that hold a failed test or suite. Deno's own list has no file for a test inside a suite. */
export function failedFiles(report: string): string[] {
  const failed = report.matchAll(/ classname="(?:\.\/)?([^"]+_test\.[jt]s)"[^>]*>\s*<failure\b/g);
  return [...new Set(Array.from(failed, ([, file]) => file!))];
}
