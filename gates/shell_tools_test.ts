// What all the shell gates see alike. No command here is run.
import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { CLAUDE_HOOKS } from "../core/host/claude/hooks.ts";
import { analyseShell } from "../core/base/shell/analyse.ts";
import { gateWorld, judge } from "../tools/testing/gate_cases.ts";
import { InProcess } from "../tools/testing/in_process.ts";
import { verdictOf } from "../tools/testing/verdicts.ts";
import { answerFor } from "./kit/answer.ts";
import { OWN_FILES } from "./kit/own_files.ts";
import { GATES } from "./registry.ts";

const named = (name) => [...GATES, OWN_FILES].find((gate) => gate.name.startsWith(name));

/** Each line is a gate, its verdict and a command. */
async function assertJudged(tool, table) {
  using world = await gateWorld();
  const wrong = [];
  for (const line of table.trim().split("\n")) {
    const [, name, verdict, text] = /(\S+) +(\S+) +(.*)/.exec(line);
    const command = text.replaceAll("<NL>", "\r\n").replaceAll("<BT>", "`");
    const where = name === "main" ? "main" : "plain";
    const given = verdictOf(await judge(named(name), { tool, where, input: { command } }, world));
    if (given !== verdict) wrong.push(`${given}: ${line.trim()}`);
  }
  assertEquals(wrong, []);
}

describe("the shell gates", () => {
  it("hear every tool that runs a command", async () => {
    const lists = [...GATES, OWN_FILES].flatMap(({ events }) => Object.values(CLAUDE_HOOKS.hooksFor(events))).filter((
      only,
    ) => only.includes("Bash"));
    assert(lists.length > 10);
    assertEquals(lists.filter((only) => !only.includes("PowerShell") || !only.includes("Monitor")), []);
    for (const tool of ["Bash", "Monitor", "PowerShell"]) {
      await assertJudged(
        tool,
        `irreversible refuses git reset --hard HEAD~1
        irreversible refuses git push --force origin main
        main refuses git stash
        credential refuses echo 'MODE=dev' > .env
        irreversible passes git status`,
      );
    }
  });

  it("read PowerShell", () =>
    assertJudged(
      "PowerShell",
      String.raw`
      irreversible refuses Set-Location .\src; & "C:\Program Files\Git\bin\git.exe" reset --hard
      irreversible refuses Git reset <BT><NL>  --hard
      irreversible refuses if ($LASTEXITCODE -eq 0) { git clean -fd } else { Write-Host 'no' }
      irreversible refuses $how = '--hard'; $out = git reset $how 2>&1 | Out-Null
      irreversible refuses Remove-Item -Recurse -Force .\.git
      irreversible refuses ri -r -Path dist, $env:USERPROFILE
      irreversible refuses rm "*" -Recurse -ErrorAction SilentlyContinue
      irreversible refuses Get-ChildItem | Remove-Item -Recurse
      irreversible refuses cmd /c "rd /s /q .git"
      irreversible refuses iex 'git reset --hard'
      irreversible refuses Start-Process git -ArgumentList 'reset', '--hard' -Wait
      irreversible asks Remove-Item -Recurse $target
      irreversible passes Remove-Item -Recurse -Force .\dist, node_modules
      irreversible passes Remove-Item . -Recurse -WhatIf
      irreversible passes Remove-Item * -Recurse -Include *.log
      irreversible passes gci -Recurse -Filter obj | ForEach-Object { Write-Host $_.FullName }
      irreversible passes gci -Recurse -Filter obj | Remove-Item -Recurse
      irreversible passes gci -Recurse -Filter obj | ForEach-Object { Remove-Item $_.FullName -Recurse }
      irreversible passes git commit -m @'<NL>Don't git reset --hard<NL>'@
      irreversible passes Write-Host "a<BT>"; git reset --hard" # ; git clean -f
      credential refuses "A=1" | Out-File -Encoding utf8 -FilePath .\config\.env
      credential refuses Set-Content -Value 'A=1' .env
      credential refuses Add-Content -Path:.env.local "A=$env:A"
      credential refuses Copy-Item .env.example -Dest .env
      credential refuses Rename-Item conf\a.txt .env
      credential refuses New-Item -ItemType File -Path conf -Name .env
      credential refuses 'key' >> $env:USERPROFILE\.ssh\config
      credential refuses $p = Join-Path $PWD '.env'; sc $p 'A=1'
      credential passes Get-Content .env | Set-Content notes.txt 2>$null
      credential passes Set-Content notes.txt -Value .env
      own refuses Move-Item .claude\trimwrit-gates.json old.json
      egress asks Invoke-RestMethod -Uri https://files.example/up -Method Post -InFile .\a.txt
      egress asks iwr https://files.example/up -Method Post -Body @{ a = 1 }
      egress passes iwr https://files.example/a.zip -OutFile a.zip`,
    ));

  it("read any text as PowerShell without crashing", () => {
    const token = fc.constantFrom(
      ..."rm|git|sc|-r|-Path|$x|$x =|(|)|$(|{|}|@{|@'\n|\n'@|'|\"|`|;|&|,|>|#|<#|\n| |\\|iex".split("|"),
      "|",
    );
    const ends = (tokens) => Array.isArray(analyseShell(tokens.join(""), "/nowhere", "powershell").commands);
    fc.assert(fc.property(fc.array(token, { maxLength: 12 }), ends), { seed: 1, numRuns: 2000 });
    assert(analyseShell("(".repeat(100_000), "/nowhere", "powershell").unreadable);
  });

  it("see behind wrappers, and tell an option's value from a program", () =>
    assertJudged(
      "Bash",
      String.raw`
      irreversible refuses rtk git reset --hard
      irreversible refuses rtk proxy rm -rf .
      irreversible refuses direnv exec . git push -f
      irreversible refuses mise exec node@22 -- git clean -fd
      irreversible refuses mise x -c 'git reset --hard'
      irreversible refuses uv run git reset --hard
      irreversible refuses some-launcher --profile dev git branch -D old
      irreversible refuses some-launcher sudo rm -rf ~
      irreversible refuses pwsh -NoProfile -Command 'Remove-Item -Recurse .git'
      irreversible passes echo git reset --hard
      irreversible passes man git reset --hard
      irreversible passes grep -r git reset --hard
      irreversible passes some-tool --note "git reset --hard"
      irreversible passes aws s3 rm --recursive .
      irreversible refuses parallel --results out git branch -D ::: one two
      irreversible refuses echo old | xargs --process-slot-var S git branch -D
      irreversible passes find . -type f -exec echo -delete {} \;
      irreversible passes find . -type f -exec grep -l -e -delete {} +
      irreversible refuses find . -exec echo -name {} \; -delete
      credential refuses op run -- cp a.txt .env
      credential passes vercel env rm .env`,
    ));

  it("see what git removes and moves, and writes to devices", () =>
    assertJudged(
      "Bash",
      `
      credential refuses git mv -f x.txt .env
      credential refuses git -C secrets mv ../a.json b.json
      credential passes git mv -n x.txt .env
      own refuses git rm .claude/trimwrit-gates.json
      own refuses git mv .claude/trimwrit-gates.json old.json
      own passes git rm --cached .claude/trimwrit-gates.json
      irreversible refuses dd if=disk.img of=/dev/sdb
      irreversible refuses cat disk.img > /dev/nvme0n1
      irreversible refuses sudo mkfs.ext4 /dev/sdb1
      irreversible passes dd if=/dev/zero of=disk.img 2>/dev/null
      irreversible passes mkfs.ext4 disk.img > /dev/tty`,
    ));

  it("hold git rm and git mv back as work-gate does rm and mv", async () => {
    using world = await gateWorld();
    const verdicts = [];
    for (const command of ["rm src/a.ts", "git rm src/a.ts", "git mv src/a.ts src/b.ts", "git status"]) {
      verdicts.push(verdictOf(await judge(named("work-gate"), { prompts: ["Tidy up."], input: { command } }, world)));
    }
    assertEquals(verdicts, ["refuses", "refuses", "refuses", "passes"]);
  });

  it("let code and documents under secrets pass, and no data", async () => {
    const code = [
      "pkg/secrets/client.go",
      "src/secret/index.ts",
      "pkg/secrets/store_test.go",
      "docs/secrets/rotating.md",
    ];
    const refused = [];
    for (const file_path of [...code, "secrets/db.json", "secrets/token", ".ssh/a.md"]) {
      if ((await judge(named("credential"), { tool: "Write", input: { file_path } })).refuse) refused.push(file_path);
    }
    assertEquals(refused, ["secrets/db.json", "secrets/token", ".ssh/a.md"]);
  });

  it("take a push by PowerShell as a receipt", async () => {
    const tools = [{
      name: "PowerShell",
      input: { command: "cd .\\app; git push origin main" },
      result: "main -> main",
    }];
    const verdict = async (tools) => verdictOf(await judge(named("claim"), { message: "I pushed the branch.", tools }));
    assertEquals([await verdict(tools), await verdict([])], ["passes", "refuses"]);
  });

  it("give no advice that another of them refuses", async () => {
    using world = await gateWorld();
    for (
      const [command, advice] of [
        ["git reset --hard HEAD~1", "--keep"],
        ["git push -f origin main", "--force-with-lease"],
        ["git push origin +main", "--force-with-lease"],
        ["git reset -q --hard HEAD", "Commit what"],
      ]
    ) {
      const objections = [];
      for (const gate of [named("irreversible"), named("main")]) {
        const { refuse } = await judge(gate, { where: "main", input: { command } }, world);
        objections.push({ gate: gate.name, objection: refuse, action: "refused" });
      }
      const advises = (objections) =>
        JSON.stringify(answerFor({ objections, contexts: [], notices: [] }, 0)).includes(advice);
      assertEquals([advises(objections.slice(0, 1)), advises(objections)], [true, false], command);
    }
  });

  it("are explained for PowerShell, and doctor notices a matcher without it", async () => {
    using box = new InProcess({ ".claude/settings.json": '{"permissions":{"deny":["PowerShell(remove-item *)"]}}' });
    await box.run("install", "irreversible-guard", "--scope", "project");
    const { stdout } = await box.run("explain", "PowerShell(git reset --hard; Remove-Item a)");
    assert(stdout.includes("discard uncommitted") && stdout.includes("remove-item *"), stdout);
    for (const command of ["git rm .claude/settings.json", "git mv .claude/settings.json old.json"]) {
      assert((await box.run("explain", `Bash(${command})`)).stdout.includes("would switch off"), command);
    }
    const path = box.path(".claude/settings.json");
    Deno.writeTextFileSync(path, Deno.readTextFileSync(path).replace("|Monitor|PowerShell", ""));
    const doctor = await box.run("doctor");
    assert(doctor.stdout.includes("leaves out Monitor, PowerShell"), doctor.stdout);
  });
});
