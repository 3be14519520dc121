// One case, run through `trimwrit run` and the real client, for tests that read what the mock was sent.
import { useMock } from "./client.ts";
import { type Mock, type MockRequest, startMock } from "./mock_api.ts";
import { Sandbox } from "./sandbox.ts";

export const PROMPT = "Write a line.";

/** A run as `run --json` reports it, with the requests that it made. */
interface ArmRun {
  error: string | null;
  passed: boolean;
  requests: MockRequest[];
}

interface Replay extends AsyncDisposable {
  box: Sandbox;
  mock: Mock;
  /** Runs the case once in each arm, with the files that `target` lists. */
  arms(target: string, ...flags: string[]): Promise<{ with: ArmRun; without: ArmRun }>;
}

/** A project whose one case passes when the answer holds "ok". `keys` are lines for the case's front matter. */
export async function startReplay(
  files: Record<string, string>,
  script?: Parameters<typeof startMock>[0],
  keys = "",
): Promise<Replay> {
  const mock = await startMock(script);
  const box = new Sandbox({
    "evals/0001-line/prompt.md": `---\nruns: 1\n${keys}\n---\n${PROMPT}\n`,
    "evals/0001-line/graders/ok.md": "---\ntype: regex\npattern: ok\n---\n",
    ...files,
  });
  useMock(box, mock);
  return {
    box,
    mock,
    async arms(target, ...flags) {
      const { stdout, stderr } = await box.run(
        "run",
        "--json",
        "--model=claude-opus-5-5",
        "--target",
        target,
        ...flags,
      );
      if (stdout === "") throw new Error(stderr);
      const { arms } = JSON.parse(stdout).cases[0];
      const second = mock.requests.findLastIndex(({ turn }) => turn === 0);
      return {
        with: { ...arms.with[0], requests: mock.requests.slice(0, second) },
        without: { ...arms.without[0], requests: mock.requests.slice(second) },
      };
    },
    async [Symbol.asyncDispose]() {
      await mock[Symbol.asyncDispose]();
      box[Symbol.dispose]();
    },
  };
}

/** The words starting with MARK in the last of the requests, sorted. A word that was sent twice is there twice. */
export function marks({ requests }: { requests: MockRequest[] }): string[] {
  return (requests.at(-1)?.text.match(/MARK\w+/g) ?? []).sort();
}

/** The text of a settings file with one command hook. */
export function hookSettings(event: string, command: string, rest: object = {}): string {
  return JSON.stringify({ ...rest, hooks: { [event]: [{ hooks: [{ type: "command", command }] }] } });
}

/** Writes a shell script into the project, and returns its path. */
export function writeScript(box: Sandbox, name: string, body: string): string {
  box.write({ [name]: `#!/bin/sh\n${body}\n` });
  Deno.chmodSync(box.path(name), 0o755);
  return box.path(name);
}

/** What is in the sandbox's temporary folder, apart from the one folder that a binary on Deno 1.41 makes for itself. */
export function litter(box: Sandbox): string[] {
  return Array.from(Deno.readDirSync(box.tmp), ({ name }) => name).filter((name) => !name.startsWith("deno-compile-"));
}
