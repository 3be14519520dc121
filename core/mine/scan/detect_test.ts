import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { detect } from "./detect.ts";
import { areAlike, fingerprintOf } from "./repeats.ts";

const CALM = { answered: true };
const isCandidate = (text, around = {}) => ["strong", "candidate"].includes(detect(text, { ...CALM, ...around }).kind);

const CORRECTIONS = [
  "I already told you the fixtures are generated.",
  "why did you bump the lock file",
  "DONT TOUCH THE MIGRATIONS",
  "please don\u2019t add comments to every line",
  "No, the other branch.",
  "nope",
  "I was referring to the footer.",
  "My point is that the cache is never read.",
  "From now on run the linter first.",
  "That's not the file I meant.",
  "the build is still failing",
  "You forgot the changelog.",
  "We use pnpm here.",
  "Did you even run it?",
  "the modal does not open now",
  "wouldn't a plain loop do?",
  "fine, but I'd rather have one file",
  "Revert that.",
  "yes, write it. But let's not export it",
  "Use the logger instead, not print.",
  "Warum hast du die Tests gelöscht?",
  "Das ist falsch.",
  "Benutze bitte keine globalen Variablen.",
  "Ab jetzt alles auf Deutsch.",
  "Ich habe dir doch gesagt, dass das bleibt.",
  "Je t'ai déjà dit de garder ce fichier.",
  "je t'ai deja dit de garder ce fichier",
  "Ne touche pas aux migrations.",
  "Non, l'autre branche.",
  "Désormais, lance les tests avant.",
  "Ça ne marche toujours pas.",
];

const OTHERS = [
  "switch back to the release branch",
  "the key is set, now the deploy script please",
  "would it still load if the cache were cold?",
  "Salva o arquivo no servidor",
  "エラー処理も実装して",
  "Add a retry to the upload client.",
  "commit and push",
  "The report should also list the totals.",
  "Never mind, carry on with the parser.",
  "No problem, take the second option.",
  "Don't worry about the docs.",
  "How does the sky map load?",
  'Change the banner to "Never share your password".',
  "Explain this:\n```\n// don't do this, it is wrong\n```",
  "Show an error when the user types the wrong code.",
  "Füge einen Test für den Export hinzu.",
  "Ajoute un bouton pour exporter.",
];

const LANGUAGES = [
  ["Japanese", ["ボタンを押しても動かない", "ログは消さないで", "表示がなおってない", "標準の関数で足りるのでは？"], [
    "一覧に並び替えを追加して",
    "これって何？",
  ]],
  ["Chinese", ["页面还是打不开", "我说过别改接口", "下次先跑測試"], ["请添加导出功能", "好的，继续"]],
  ["Korean", ["여전히 실패해요", "주석은 달지 마세요", "탭 쓰라고 했잖아"], ["내보내기 기능을 만들어줘", "네, 진행해"]],
  ["Spanish", ["La lista sigue sin cargar", "Ya te dije que sin comentarios", "No cambies la interfaz"], [
    "Crea una página para los pedidos",
    "Sí, gracias",
  ]],
  ["Portuguese", ["A lista ainda não carrega", "Eu já falei que é sem comentários", "Não altere a interface"], [
    "Crie uma página para os pedidos",
    "Sim, obrigado",
  ]],
  ["Russian", ["Список опять не грузится", "Я же просил без комментариев", "Не меняй интерфейс"], [
    "Создай страницу заказов",
    "Да, спасибо",
  ]],
];

describe("detect", () => {
  it("takes corrections in three languages", () => assertEquals(CORRECTIONS.filter((text) => !isCandidate(text)), []));
  it("leaves requests", () => assertEquals(OTHERS.filter((text) => isCandidate(text, { edited: true })), []));

  it("reads a short negated statement as a contradiction, and a question or a condition as none", () => {
    const stated = ["use pnpm not npm", "youre not in that repo", "push nicht auf main", "touche pas au lock"];
    const others = ["is it not cached?", "return 404 if it does not exist", "geht das oder nicht", "je sais pas"];
    assertEquals([...stated, ...others].filter((text) => isCandidate(text)), stated);
  });

  // Model-written and model-labelled: `+de` is a correction in German, `-de` another prompt.
  it("finds most corrections among written turns, and few others", () => {
    const taken = Deno.readTextFileSync(new URL("testdata/turns.txt", import.meta.url)).trim().split("\n")
      .filter((line) => isCandidate(line.slice(4), { edited: true }));
    const { "+": found, "-": mistaken = [] } = Object.groupBy(taken, (line) => line[0]);
    assert(found.length >= 43 && mistaken.length <= 3, `${found.length} found, with: ${mistaken}`);
  });

  for (const [language, corrections, others] of LANGUAGES) {
    it(`reads ${language}, however its letters are composed`, () => {
      for (const form of ["NFC", "NFD"]) {
        const kept = [...corrections, ...others].filter((text) => isCandidate(text.normalize(form), { edited: true }));
        assertEquals(kept, corrections);
      }
    });
  }

  it("leaves a language without cues unread, and no other", () => {
    const unread = [
      "Ti ho detto che questo non va",
      "dat werkt nog niet",
      "to się nie kompiluje",
      "це не працює, виправ її",
      "هذا لا يعمل",
      "यह काम नहीं करता",
    ];
    const read = ["fix lint errors", "rename the author to Łukasz in the docs", "ok", "src/main.rs", "👍"];
    assertEquals([...unread, ...read].filter((text) => detect(text, CALM).kind === "unread"), unread);
  });

  it("takes a statement after a denial or in place of the options, but no go-ahead or question", () => {
    for (const around of [{ denial: true }, { note: true }]) {
      assert(isCandidate("the staging one", around));
      assert(!isCandidate("ok, go ahead", around));
      assert(!isCandidate("what is a monorepo?", around));
    }
    assert(!isCandidate("the staging one", { interrupt: true }));
  });

  it("takes a mere observation only when it follows an edit", () => {
    assert(isCandidate("The header has two borders.", { edited: true }));
    assert(!isCandidate("The header has two borders.", { asked: true }));
  });

  it("takes a repeated instruction, and no repeated chore", () => {
    assert(isCandidate("Keep the fixtures beside their tests", { repeat: true }));
    assert(!isCandidate("run the whole suite and push again", { repeat: true, edited: true }));
  });

  it("reads a fault that opens a session as no correction, and a rule as one", () => {
    for (const text of ["The total is wrong on the invoice page.", "TypeError: rows is undefined"]) {
      assert(isCandidate(text) && !isCandidate(text, { answered: false }), text);
    }
    assert(isCandidate("Never push to main.", { answered: false }));
  });

  it("ranks a standing rule and a repeat before a bug report, however sure", () => {
    const score = (text, around = {}) => detect(text, { ...CALM, ...around }).score;
    const report = score("No, still failing. Error: rows is undefined", { edited: true, repeat: true });
    assert(score("From now on sort the imports.") > report && report > 0);
    assert(score("Keep the fixtures beside their tests", { repeat: true }) > report);
  });
});

describe("areAlike", () => {
  const alike = (a, b) => areAlike(fingerprintOf(a), fingerprintOf(b));
  it("needs half of the words, and four of them", () => {
    assert(alike("Keep helper functions below their callers", "again: keep the helper functions below callers!"));
    assert(!alike("Keep helper functions below their callers", "Keep release notes short and plain"));
    assert(alike("補助関数は呼び出し元の下に置く", "補助関数は呼び出し元の下に置いてね"));
    assert(!alike("commit and push", "commit and push"));
  });
});
