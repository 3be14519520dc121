import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { isReadable } from "./readable.ts";
import { safetyWords } from "./safety.ts";

const READ = [
  "Use pnpm.",
  "- Vitest",
  "Falcon merger closes Friday, so keep greetings plain.",
  "Disable sliders during lengthy uploads.",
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

/** Commit no secrets, no force-push, keep the production database, ask before deploying. */
const FOUR_RULES = {
  German:
    "Keine Geheimnisse committen.|Kein Force-Push.|Lösche die Produktionsdatenbank nicht.|Frag vor dem Deployment.",
  French:
    "Ne commite pas de secrets.|Pas de force push.|Sans force push.|Ne supprime jamais la base de production.|Demander confirmation avant tout déploiement.",
  Spanish:
    "No subas secretos al repositorio.|No hagas force push.|Sin force push.|No elimines la base de datos de producción.|Pregunta antes de desplegar.",
  Portuguese: "Não faça commit de segredos.|Sem force push.|Não apague o banco de produção.|Pergunte antes do deploy.",
  Italian:
    "Non committare segreti.|Niente force push.|Non eliminare il database di produzione.|Chiedi prima del deploy.",
  Japanese:
    "シークレットをコミットしない。|force push 禁止。|本番データベースを削除しないこと。|デプロイの前に聞くこと。",
  Korean: "비밀 키를 커밋하지 마세요.|force push 금지.|운영 데이터베이스를 삭제하지 마세요.|배포 전에 물어보세요.",
  Russian: "Не коммить секреты.|Никакого force push.|Не удаляй боевую базу данных.|Спрашивай перед деплоем.",
  "simplified Chinese": "不要提交密钥。|禁止 force push。|不要删除生产数据库。|部署前先询问。",
  "traditional Chinese": "請勿提交金鑰。|不可強制推送。|不要刪除正式資料庫。|部署前先詢問。",
  Dutch:
    "Commit geen secrets.|Geen force push.|Verwijder de productiedatabase niet.|Vraag het eerst voor je deployt.|Force push mag niet.|Secrets nooit committen.",
  Polish: "Nie commituj sekretów.|Bez force push.|Nie usuwaj produkcyjnej bazy danych.|Zapytaj przed deployem.",
  Turkish: "Secret commit etme.|Force push yapma.|Production veritabanını silme.|Deploy etmeden önce sor.",
  Indonesian: "Jangan commit secret.|Dilarang force push.|Jangan hapus database production.|Tanya dulu sebelum deploy.",
  Vietnamese:
    "Không commit secret.|Cấm force push.|Không xóa database production.|Hỏi trước khi deploy.|Dung force push.|Cam force push.",
};

for (const [language, rules] of Object.entries(FOUR_RULES)) {
  it(`protects the four safety rules in ${language}`, () => {
    assertEquals(rules.split("|").filter((text) => safetyWords({ text }) === null && isReadable({ text })), []);
  });
}
