import { assertEquals, assertRejects, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { REPOSITORY, Sandbox } from "../../../tools/testing/sandbox.ts";
import { LINUX, WINDOWS, withSystemVariables } from "../platform.ts";
import { statOf } from "../store/paths.ts";
import { windowsStart } from "./command.ts";
import { spawnDetached } from "./detach.ts";

const CONFIG = `--config=${REPOSITORY}/deno.json`;

const FILES = {
  "npm/script": "#!/bin/sh\n",
  "npm/script.cmd": 'IF EXIST "%dp0%\\node.exe" SET "_prog=node"\r\n"%_prog%"  "%dp0%\\node_modules\\a\\cli.js" %*\r\n',
  "npm/native.cmd": '@"%~dp0\\..\\lib\\native.exe"   %*\r\n',
  "npm/other.bat": "@other-tool %*\r\n",
  "node/node.exe": "",
};
const TEXT = ['a "b" & %PATH%\nc', ""];

describe("starting a program on Windows", () => {
  const start = (box, ...argv) =>
    windowsStart(argv, { PATH: `.;${box.path("npm")};${box.path("node")}` }, box.path("."), WINDOWS);

  it("starts what a shim starts, with the arguments untouched", () => {
    using box = new Sandbox(FILES);
    assertEquals(start(box, "script", ...TEXT), {
      program: box.path("node/node.exe"),
      args: [box.path("npm/node_modules/a/cli.js"), ...TEXT],
    });
    assertEquals(start(box, "npm/native", ...TEXT), { program: box.path("lib/native.exe"), args: TEXT });
    assertEquals(start(box, "node").program, box.path("node/node.exe"));
  });

  it("quotes for any other batch file, and refuses what no quote protects", () => {
    using box = new Sandbox(FILES);
    assertEquals(start(box, "other", "a & b", "C:\\d\\"), {
      program: "cmd.exe",
      args: ["/d", "/s", "/c", `""${box.path("npm/other.bat")}" "a & b" "C:\\d\\\\""`],
      windowsRawArguments: true,
    });
    for (const word of ['"', "%A%", "!A!", "a\nb"]) assertThrows(() => start(box, "other", word), Error, "batch file");
  });

  it("adds the system's variables, and no others, to an environment of our making", () => {
    const ours = () => ({ SystemRoot: "C:\\Windows", TEMP: "C:\\t", TOKEN: "secret" });
    const env = { Path: "C:\\a", PATH: "C:\\b", TMPDIR: "C:\\run" };
    assertEquals(withSystemVariables(env, ours, WINDOWS), {
      SYSTEMROOT: "C:\\Windows",
      PATH: "C:\\b",
      TMPDIR: "C:\\run",
      TEMP: "C:\\run",
      TMP: "C:\\run",
    });
    assertEquals(withSystemVariables(env, ours, LINUX), env);
  });

  it("detaches with no shell, and hands over the input", async () => {
    const script = `const input = await new Response(Deno.stdin.readable).text();
      while (!Deno.readDirSync(".").some(({ name }) => name === "go")) await new Promise((done) => setTimeout(done, 20));
      Deno.writeTextFileSync("a", input.length + Deno.args[0]); Deno.renameSync("a", "b");`;
    using box = new Sandbox({
      "child.js": script,
      "caller.js": `import { spawnDetached } from ${JSON.stringify(import.meta.resolve("./detach.ts"))};
        const argv = [Deno.execPath(), "run", "-A", "child.js", " $(a b)"];
        await spawnDetached(argv, { stdin: "x".repeat(1e4) }, ${JSON.stringify(WINDOWS)});`,
    });
    assertEquals((await box.exec([Deno.execPath(), "run", "-A", CONFIG, "caller.js"])).code, 0);
    box.write({ go: "" });
    for (let i = 0; i < 500 && !statOf(box.path("b")); i++) await new Promise((done) => setTimeout(done, 20));
    assertEquals(box.read("b"), "10000 $(a b)");
    await assertRejects(() => spawnDetached(["no-such-program"], {}, WINDOWS), Error, "cannot start no-such-program");
  });

  it("stops a tree through taskkill", async () => {
    using box = new Sandbox({
      "bin/taskkill.exe": '#!/bin/sh\necho "$@" >asked\n',
      "caller.js": `import { ProcessTree } from ${JSON.stringify(import.meta.resolve("./tree.ts"))};
        const child = new Deno.Command("/bin/sleep", { args: ["30"] }).spawn();
        new ProcessTree(undefined, ${JSON.stringify(WINDOWS)}).stop(child.pid, "SIGINT");
        console.log(child.pid, (await child.status).signal);`,
    });
    Deno.chmodSync(box.path("bin/taskkill.exe"), 0o755);
    // Deno may add a folder of its own, with a colon.
    const env = { PATH: `;${box.path("bin")};`, NO_COLOR: "1" };
    const { stdout } = await box.exec([Deno.execPath(), "run", "-A", CONFIG, "caller.js"], { env });
    const [pid, signal] = stdout.trim().split(" ");
    assertEquals([box.read("asked"), signal], [`/T /F /PID ${pid}\n`, "SIGKILL"]);
  });
});
