import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { suggest } from "../../cli/completions/suggest.ts";
import { COMMANDS } from "../../cli/registry.ts";
import { runProcess } from "../../core/base/process/spawn.ts";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { GATES } from "../../gates/registry.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { until } from "../testing/until.ts";

async function offered(line) {
  const suggestions = await suggest(COMMANDS, line.split(" "));
  return typeof suggestions === "string" ? suggestions : suggestions.map(([word]) => word);
}

describe("suggestions", () => {
  const cases = [
    ["unin", ["uninstall"]],
    ["help unin", ["uninstall"]],
    ["match-", []],
    ["--ver", ["--version"]],
    ["--root ", "folders"],
    ["--root rule sched", ["schedule"]],
    ["--root=x rule pi", ["pin"]],
    ["install ", GATES.map(({ name }) => name)],
    ["install --scope user claim", ["claim-gate"]],
    ["install claim-gate claim", []],
    ["install --scope ", ["user", "project", "local"]],
    ["install --scope=l", ["local"]],
    ["install --scope = l", ["local"]],
    ["install --dry-run claim", ["claim-gate"]],
    ["install -- --", []],
    ["gate --list claim", ["claim-gate"]],
    ["why claim-gate ", []],
    ["why --last ", []],
    ["task worktree-kit rep", ["report"]],
    ["rule import ", "files"],
    ["completions ", ["bash", "zsh", "fish"]],
    ["nonsense ", []],
    ["install --nonsense ", []],
    ["install --constructor ", []],
  ];
  for (const [line, expected] of cases) {
    it(`for "${line}"`, async () => assertEquals(await offered(line), expected));
  }

  it("reach every listed command and each of its flags", async () => {
    for (const { name, load } of COMMANDS.filter(({ group }) => group)) {
      assert((await offered(name)).includes(name.split(" ").at(-1)), name);
      const flags = [...Object.keys((await load()).default.flags), "root", "evals", "help"];
      assertEquals(new Set(await offered(`${name} --`)), new Set(flags.map((flag) => `--${flag}`)));
    }
  });
});

/** What is typed before Tab, and the words that the shell then runs. */
const TYPED = [
  ["rule pi", "rule|pin"],
  ["install claim", "install|claim-gate"],
  ["install --dry", "install|--dry-run"],
  ["install --scope=pr", "install|--scope=project"],
  ["rule import my", "rule|import|my notes.md"],
  ["show --root=fo", "show|--root=folder"],
];

const SHELLS = {
  bash: { start: "bash --norc", load: 'eval "$(trimwrit completions bash)"' },
  zsh: { start: "zsh -f", load: 'autoload compinit; compinit -u -D; eval "$(trimwrit completions zsh)"' },
  fish: { start: "fish", load: "trimwrit completions fish | source" },
};

const has = async (program) => (await runProcess(["sh", "-c", `command -v ${program}`])).code === 0;
const present = { tmux: await has("tmux"), bash: await has("bash"), zsh: await has("zsh"), fish: await has("fish") };

describe("trimwrit completions", () => {
  it("refuses a shell that it does not know", async () => {
    using box = new Sandbox();
    const { code, stderr } = await box.run("completions", "tcsh");
    assertEquals(code, 2);
    assertStringIncludes(stderr, 'bash or zsh or fish, not "tcsh"');
  });

  for (const [shell, { start, load }] of Object.entries(SHELLS)) {
    (present.tmux && present[shell] ? it : it.skip)(`completes at Tab in ${shell}`, async () => {
      using box = new Sandbox({ "my notes.md": "", "folder/a": "", "fox.md": "", "~/ran": "" });
      box.write({
        // Without these folders, fish starts to read every man page.
        "~/.local/share/fish/generated_completions/none": "",
        "~/.cache/fish/generated_completions/none": "",
        // It completes for real, and only records any other line.
        "~/bin/trimwrit": `#!/bin/sh\n[ "$1" = completions ] && exec ${box.program.map(shellQuote).join(" ")} "$@"\n` +
          `IFS="|"; echo "$*" >> "$HOME/ran"\n`,
      });
      Deno.chmodSync(box.path("~/bin/trimwrit"), 0o755);
      box.env.PATH = `${box.path("~/bin")}:${Deno.env.get("PATH")}`;
      const tmux = (...args) => box.exec(["tmux", "-S", `${box.base}/s`, "-f", "/dev/null", ...args]);
      const ran = () => box.read("~/ran").split("\n").slice(0, -1).map((line) => line.replace(/\/$/, ""));
      await tmux("new-session", "-d", `exec ${start}`);
      try {
        await tmux("send-keys", `${load}; trimwrit ready`, "Enter");
        for (const [index, [typed]] of TYPED.entries()) {
          await until(() => ran().length > index);
          await tmux("send-keys", `trimwrit ${typed}`, "Tab", "Enter");
        }
        await until(() => ran().length > TYPED.length);
        assertEquals(ran().slice(1), TYPED.map(([, words]) => words));
        // A shell writes its history as it ends, which must be over before the sandbox is removed.
        await tmux("send-keys", "exit", "Enter");
        await until(async () => (await tmux("has-session")).code !== 0);
      } finally {
        await tmux("kill-server");
      }
    });
  }
});
