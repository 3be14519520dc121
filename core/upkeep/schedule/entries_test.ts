import { assertEquals, assertMatch, assertStringIncludes, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { LINUX, MACOS } from "../../base/platform.ts";
import { findProgram } from "../../base/process/command.ts";
import { guardedAmong } from "./environment.ts";
import { cronLine, withLine } from "./cron.ts";
import { launchdPlist } from "./launchd.ts";
import { powerShellScript } from "./script.ts";
import { taskXml } from "./task_scheduler.ts";

const WHEN = { day: 5, hour: 18, minute: 5 };
const PWSH = findProgram("pwsh", Deno.env.get("PATH") ?? "", ".");
const LINE = cronLine(WHEN, "/home/a/job.sh");

describe("the schedulers' texts", () => {
  it("is one marked line for cron, with no percent sign", () => {
    assertEquals(LINE, "5 18 * * 5 /bin/sh /home/a/job.sh # trimwrit-weekly\n");
    assertMatch(cronLine(WHEN, "/100%\n/job.sh"), /^[^%\n]+\n$/);
  });

  it("adds once, and removes to the byte", () => {
    const piece = fc.constantFrom("\n", "\r\n", "# trimwrit", "@daily trimwrit weekly", " ", "\xe9", "MAILTO=a");
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const added = withLine(pieces.join(""), LINE);
        assertStringIncludes(`\n${added}`, `\n${LINE}`);
        assertEquals(withLine(added, LINE), added);
        assertEquals(withLine(added, ""), pieces.join(""));
      }),
      { seed: 1 },
    );
  });

  it("replaces a paused or doubled line where it stands", () => {
    assertEquals(withLine(`a\n#${LINE}b\n${LINE.replace("\n", " \r\n")}`, LINE), `a\n${LINE}b\n`);
  });

  it("keeps a path as text in a plist", () => {
    const plist = launchdPlist(WHEN, "/R&D <é>\n/job.sh");
    assertStringIncludes(plist, "<string>/R&#38;D &#60;é&#62;&#10;/job.sh</string>");
    assertMatch(plist, /Weekday<\/key><integer>5<.*Hour<\/key><integer>18<.*Minute<\/key><integer>5</s);
  });

  it("keeps a path as text in a task and its script", () => {
    assertMatch(taskXml(WHEN, "C:\\R&D 5%\\job.ps1"), /T18:05:00<.*<Friday\/>.*-File "C:\\R&#38;D 5%\\job.ps1"/s);
    assertThrows(() => taskXml(WHEN, "C:\\%TEMP%\\job.ps1"), Error, "TRIMWRIT_HOME");
    const script = powerShellScript({ argv: ["C:\\o'b\u2019.exe", "$x"], env: { HOME: "C:\\é" }, log: "C:\\l" });
    assertMatch(script, /^\uFEFF#/);
    assertStringIncludes(script, "$env:HOME = 'C:\\é'\r\n& 'C:\\o''b\u2019\u2019.exe' '$x' 2>&1 | Out-File");
  });
});

describe("the job of Windows, in PowerShell", { skip: PWSH === null }, () => {
  it("gives the program its words and variables as they are, logs it and passes on its exit code", async () => {
    const words = [
      "$(New-Item ran)",
      "o'b\u2019; New-Item ran",
      "C:\\R&D é\\a`n",
      "--roots",
      "[a]*",
      "@x",
      "$env:HOME",
    ];
    using box = new Sandbox({
      "it's $x.js": "console.log(JSON.stringify([Deno.env.get('W'), ...Deno.args])); Deno.exit(4);",
    });
    const argv = [Deno.execPath(), "run", "-A", box.path("it's $x.js"), ...words];
    box.write({ "job.ps1": powerShellScript({ argv, env: { W: words[1] }, log: box.path("o'b [1] $x.log") }) });
    const { code, stderr } = await box.exec([PWSH, "-NoProfile", "-File", "job.ps1"]);
    assertEquals([code, stderr], [4, ""]);
    assertEquals(JSON.parse(box.read("o'b [1] $x.log")), [words[1], ...words]);
  });
});

describe("guardedAmong", () => {
  it("names the folders that macOS guards, in a root or around it, and none on Linux", () => {
    using box = new Sandbox({ "Documents/a/keep": "", "Documents-old/keep": "", "Code/keep": "" });
    const among = (root, platform = MACOS) => guardedAmong([box.path(root)], box.path("."), platform);
    for (const root of ["Documents/a", "documents", "."]) assertEquals(among(root), [box.path("Documents")]);
    assertEquals([among("Code"), among("Documents-old"), among("Documents", LINUX)], [[], [], []]);
  });
});
