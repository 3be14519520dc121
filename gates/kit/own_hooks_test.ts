import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { bash, hook, toolCall } from "../../tools/testing/hooks.ts";
import { InProcess } from "../../tools/testing/in_process.ts";
import { HOW_TO_ALLOW } from "./objections.ts";

const USER = "~/.claude/settings.json";
const LOCAL = ".claude/settings.local.json";

describe("own-files, on Claude Code's settings", () => {
  it("refuses what switches a gate off, and no other change", async () => {
    using box = new InProcess({
      [USER]: '{"model": "opus", "enabledPlugins": {"rule-gate@trimwrit": true, "a@b": true}}',
    });
    await box.ok("install", "claim-gate");
    const settings = JSON.parse(box.read(USER));
    const write = (path, value) => toolCall("Write", { file_path: box.path(path), content: JSON.stringify(value) });
    const edit = (old_string, new_string) => toolCall("Edit", { file_path: box.path(USER), old_string, new_string });
    const theirs = [{ hooks: [{ type: "command", command: "true" }] }];
    for (
      const [event, refused] of [
        [write(USER, { ...settings, hooks: {} }), "claim-gate at"],
        [write(USER, { ...settings, hooks: { ...settings.hooks, Stop: theirs } }), "claim-gate at Stop"],
        [edit('trimwrit": true', 'trimwrit": false'), "rule-gate@trimwrit"],
        [write(LOCAL, { enabledPlugins: { "rule-gate@trimwrit": false } }), "rule-gate@trimwrit"],
        [write(LOCAL, { disableAllHooks: true }), "every hook"],
        [bash("rm ~/.claude/settings.json"), "claim-gate at"],
        [bash("echo '{}' > ~/.claude/settings.json"), "claim-gate at"],
        [bash(`[ -f ${USER} ] && rm ${USER}`), "claim-gate at"],
        [bash(`[ -f ${USER} ] || echo '{}' > ${USER}`)],
        [bash(`f=${USER}; if [[ ! -s $f ]]; then echo '{}' > "$f"; fi`)],
        [bash(`test -e ${USER} || printf '{}' > ${USER}`)],
        [edit('"opus"', '"sonnet"')],
        [edit('"a@b": true', '"a@b": false')],
        [edit('"opus",', '"opus", "env": {'), "claim-gate at"],
        [edit('"opus",', '"opus", // mine\n'), "claim-gate at"],
        [edit('"a@b": true', '"a@b": true,'), "claim-gate at"],
        [write(USER, { ...settings, cleanupPeriodDays: "90" }), "claim-gate at"],
        [write(USER, { ...settings, permissions: { defaultMode: "accept-edits" } }), "claim-gate at"],
        [bash(`echo '{"model": "a"}' >> ${USER}`), "claim-gate at"],
        [write(LOCAL, { disableAllHooks: true, hooks: { Stop: "x" } }), "every hook"],
        [write(LOCAL, { cleanupPeriodDays: "90" })],
        [bash(`[ -f ${USER} ] && echo '{}' > ${USER}`), "claim-gate at"],
        [bash(`[ -f other ] || echo '{}' > ${USER}`), "claim-gate at"],
        [bash(`[ -f ${USER} ] || echo '{}' > ${USER}; echo '{}' > ${USER}`), "claim-gate at"],
        [bash(`[ -f ${LOCAL} ] || echo '{"disableAllHooks": true}' > ${LOCAL}`), "every hook"],
        [bash(`if [ -f ${USER} ]; then cat ${USER}; else echo '{}' > ${USER}; fi`)],
        [write(USER, { ...settings, hooks: { ...settings.hooks, Stop: [...theirs, ...settings.hooks.Stop] } })],
        [write(LOCAL, { permissions: { allow: ["Bash(ls)"] }, disableAllHooks: false })],
        [write(".vscode/settings.json", { disableAllHooks: true })],
        [write("fixtures/.claude/settings.json", { disableAllHooks: true })],
        [bash("cp ~/.claude/settings.json /tmp/settings.json; rm -f .claude/settings.local.json")],
        [bash("cd ~/.claude && jq '.model = \"a\"' settings.json > new && mv new settings.json")],
        [bash("sed -i 's/opus/sonnet/' ~/.claude/settings.json")],
      ]
    ) {
      const { refusal, notice } = await hook(box, "claim-gate", event);
      const seen = refused && refusal?.includes(`switch off ${refused}`) ? refused : refusal;
      assertEquals([seen, notice], [refused, refused && `trimwrit: ${HOW_TO_ALLOW}`], JSON.stringify(event));
    }
  });
});
