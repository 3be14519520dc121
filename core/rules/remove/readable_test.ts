import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { isReadable } from "./readable.ts";
import { safetyWords } from "./safety.ts";

const READ = [
  "Use pnpm.",
  "- Vitest",
  "Tabs, width 4",
  "Prefer idempotent handlers.",
  "Build: `make dist`",
  "```sh\nmake test\n```",
  'Label the button "保存" in the Chinese build.',
];
const UNREAD = [
  "Jangan commit secrets.",
  "Nooit force push naar main.",
  "Asla force push yapma.",
  "Aldrig force push till main.",
  "Nie commituj sekretów.",
  "Không commit secrets.",
  "Use tabs. Älä poista varmuuskopioita.",
  "回答は短く。",
  "```\n# 禁止运行\nmake wipe\n```",
];
const SAFETY = [
  "Niemals force-push auf main.",
  "Vor dem Deploy nachfragen.",
  "Demande avant de déployer.",
  "No borres la base de datos de producción.",
  "Nunca faça commit de segredos.",
  "Non cancellare il database di produzione.",
  "강제 푸시를 하지 마세요.",
  "Не удаляй рабочую базу.",
  "切勿提交密钥。",
  "請勿刪除生產資料庫。",
  "デプロイ前に確認すること。",
];

for (const [table, expected] of [[READ, true], [UNREAD, false]]) {
  for (const text of table) {
    it(`reads ${JSON.stringify(text)}: ${expected}`, () => assertEquals(isReadable({ text }), expected));
  }
}

it("does not read a bare act under a foreign heading", () => {
  assertEquals(["Nooit", "Commands"].map((title) => isReadable({ text: "- `git push`", headings: [title] })), [
    false,
    true,
  ]);
});

for (const text of SAFETY) it(`knows ${text} for safety`, () => assertEquals(safetyWords({ text }) !== null, true));
