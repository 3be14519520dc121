// A rule about what to do with tools cannot be broken in a run that has none, so such a run says nothing about it.
import { oneLine, plainText } from "../../base/text.ts";
import { host } from "../../host/registry.ts";
import { readableCases, toolName } from "../case.ts";
import type { CaseFolder } from "../discover.ts";
import { TOOL_USES, type ToolUse } from "../sidecar.ts";

/** Whether a run that has this tool can use tools in this way. */
function serves(tool: string, use: ToolUse): boolean {
  const call = host.tools.call(tool, {});
  return use === "other" || (call.kind === "shell" && !call.background) || (use === "edits" && call.kind === "edit");
}

/** A list of words and patterns, parted by white space. `_` is a space inside one. */
const anyOf = (list: string): string => `(?:${list.trim().split(/\s+/).join("|").replaceAll("_", " ")})`;
const words = (list: string): string => String.raw`(?<![\p{L}\p{N}])${anyOf(list)}(?![\p{L}\p{N}])`;
const pattern = (...forms: string[]): RegExp => new RegExp(forms.join("|"), "iu");

/** Where a verb gives an order: "run the tests", and not "the tests run nightly". */
const ORDER = String.raw`(?:^|[.!?:;,(|] ?|${
  words(`never always not don'?t only must should please then and or first to avoid before after without manually
  just when can cannot may you`)
} )(?:(?:ever|directly|manually|\w{3,20}ly) )?`;
const NEAR = String.raw`(?:[^.!?]|\.(?=\S)){0,80}?`;
const FILE = `(?:${
  words(`files? folders? director(?:y|ies) lock_?files? migrations? changelog readme snapshots? generated vendored
  worktrees? branch(?:es)? code_?base repo(?:sitory)?`)
}|\\w\\.[a-z]{2,5}\\b|\\w/)`;

const PATTERNS: Record<ToolUse, RegExp> = {
  commands: pattern(
    ORDER + words(`(?:re-?)?run(?:ning)? execut(?:e|ing) invok(?:e|ing) (?:re)?start(?:ing)?_the (?:re)?install(?:ing)?
      commit(?:ting)?(?!_(?:messages?|subjects?|titles?|bod(?:y|ies)|format)) push(?:ing)? rebas(?:e|ing) amend(?:ing)?
      stash(?:ing)? deploy(?:ing)? rebuild(?:ing)? kill(?:ing)? launch(?:ing)? cd`),
    words(String.raw`(?:be|is_never|are_never)_(?:re-?run|run|executed|committed)
      (?:before|after)_(?:you_|each_|every_|any_|a_)?(?:commit|push|edit)\w* in_the_background`),
    words(String.raw`ausführ\p{L}* auszuführen ausgeführt führen?_${NEAR}aus exécut\p{L}* lance[rz]? ej[eé]c[uú]t\p{L}*
      executar? rodar? rode esegu\p{L}* lancia(?:re)? uitvoeren voer_${NEAR}uit uruch[ao]m\p{L}*
      çalıştır\p{L}* запус[кт]\p{L}* выполн\p{L}* виконуй\p{L}* chạy jalankan menjalankan kör(?:a)? spusť\p{L}*`),
    anyOf("运行 運行 执行 執行 実行 走らせ 실행 चलाएं चलाएँ चलाओ تشغيل شغّل"),
  ),
  edits: pattern(
    ORDER + words("(?:hand-?_?)?edit(?:ing)? modify(?:ing)? touch(?:ing)? overwrit(?:e|ing) regenerat(?:e|ing)"),
    ORDER +
      words(`chang(?:e|ing) updat(?:e|ing) alter(?:ing)? patch(?:ing)? delet(?:e|ing) remov(?:e|ing) creat(?:e|ing)
      renam(?:e|ing) mov(?:e|ing) sav(?:e|ing) (?:re)?format(?:ting)? rewrit(?:e|ing) writ(?:e|ing)_(?:to|into)
      add(?:ing)? put(?:ting)? plac(?:e|ing) bump(?:ing)?`) + NEAR + FILE,
    FILE + NEAR + words("alone untouched read-only off.limits (?:be|never|not)_(?:changed|updated|deleted)"),
    words(
      "by_hand hands_off no_(?:manual|direct|hand)_(?:edits?|changes) (?:be|never|not)_(?:hand-)?(?:edited|modified|touched|overwritten|regenerated)",
    ),
    words(String.raw`bearbeit\p{L}* editier\p{L}* (?:ver)?änder[en]? von_hand modifi(?:e[rz]?|car?|care|ques?|quen|quem)
      [eé]dit(?:e[rszmn]?|ar|are|a) à_la_main a_mano à_mão altere[m]? bewerk\p{L}* wijzig\p{L}* edyt\p{L}*
      modyfik\p{L}* düzenle\p{L}* değiştir\p{L}* (?:от)?редакт\p{L}* редаг\p{L}* изменя\p{L}* меняй\p{L}* вручную
      chỉnh_sửa sửa mengedit mengubah ubah redigera upravuj\p{L}*`),
    anyOf("编辑 編輯 編集 修改 改动 改動 手动 手動 書き換え 変更しな 触らな 편집 수정 संपादित تعديل تعدل"),
  ),
  other: pattern(
    ORDER +
      words("(?:re-?)?read(?:ing)? open(?:ing)? search(?:ing)? grep inspect(?:ing)? check(?:ing)? look_(?:at|in)") +
      NEAR + FILE,
    words(`(?:bash|edit|write|read|grep|glob|task|web_?fetch|web_?search|search|shell|mcp|todo_?write)_tools?
      tool_calls? sub-?agents? mcp_servers?`),
  ),
};

/** Each use of tools that the words show. It leans toward finding one, which only keeps a rule. */
export function toolUsesIn(text: string, headings: readonly string[] = []): ToolUse[] {
  // A list under "Do not edit" does not repeat the verb.
  const orders = headings.filter((heading) => /\b(?:never|not|don.t|always|before|after)\b/i.test(heading));
  const flat = [...orders, plainText(text)].join(". ").normalize("NFKC").replaceAll("\u2019", "'")
    .replace(/^[ \t]*(?:[-*+>]|\d+[.)]) (?:\[[ x]\] )?/gm, ". ")
    .replace(/[`*"]|\b_|_\b|\p{Extended_Pictographic}\ufe0f?/gu, "");
  return TOOL_USES.filter((use) => PATTERNS[use].test(oneLine(flat)));
}

export const NEEDS_TOOLS =
  "it is about using tools, and a run that has none cannot break it; a case that allows them can";

/** Whether a rule is about tools, by its words or by what the drafting model said, that none of its cases allows. */
export function lacksTools(
  { text, headings }: { text: string; headings?: readonly string[] },
  folders: readonly CaseFolder[],
): boolean {
  const cases = readableCases(folders);
  const allowed = cases.flatMap(({ tools }) => tools.map(toolName));
  const uses = [...toolUsesIn(text, headings), ...cases.flatMap(({ drafted }) => drafted?.tools ?? [])];
  return uses.some((use) => !allowed.some((tool) => serves(tool, use)));
}
