// The cues in languages that `Phrases` cannot serve, or whose words would be misread as English, German or French.
// Each pattern meets one sentence: lower case, with no Latin or Cyrillic accent, so Russian is spelt with и and е alone.
import { wordSet } from "../../base/prose/words.ts";
import type { Cue } from "./phrases.ts";

export type Patterns = Partial<Record<Cue, RegExp>>;

const JAPANESE: Patterns = {
  reminder:
    /(?:言った|いった|言いました|伝えた|頼んだ|お願いした)(?:よね|はず|でしょ|じゃん|のに|けど)|前にも|何度も?言|何回言|頼んでな|言ってな/,
  reproach: /勝手に|(?:なんで|なぜ|どうして).{0,40}(?:した|してるの|消し|変え)|忘れて[るいま]|無視し[たて][るいな]/,
  rule: /今後は|これからは|次から|次回から|以後|必ず|常に|毎回|絶対に|二度と|覚えて/,
  wrong:
    /間違|まちが|おかし[いく]|(?<![何にど]が|[とっ勘])(?:違|ちが)[ういく]|ダメ|だめ|駄目|気持ち悪|嫌[だで]|すぎ(?:[るまだで。!]|$)|過ぎ|逆[だでに]|余計|正しくな/,
  objection:
    /^(?:いや|いえ|いいえ|違う|ちがう|待って|ちょっと待|やっぱ|[そこあ][うれこ](?:じゃ|では)な|[そこ]っちじゃな)|戻して|取り消|やめて|の話(?:[。、!]|$)|という(?:こと|意味)(?!\?)|意図|つもり|[欲ほ]しかっ/,
  ban: /ないで(?![すし])|禁止|不要|いらな|要らな|なくていい|[るす]な[。!]?$/,
  contradiction: /(?:ない|ません|なかった)(?:ね|よ|な|です|んだけど|けど|ですね)?[。!]?$/,
  convention: /うちでは|このプロジェクトでは|規約|ルール(?:です|だ)/,
  proof: /本当に|ほんとに|根拠|ちゃんと|確認した[?の]/,
  overlooked: /既に|すでに|漏れ|抜けて|残って|足りな|わざと|元々|消えて|はず/,
  preference:
    /(?:じゃ|では)なく|代わりに|(?:方|ほう)が(?:いい|良|よ)|べき|廃止|だけでいい|でいい(?:かも|と思|のに|よ)|ばいい|もっと|もう少し/,
  scope: /だけ(?!ど)|のみ/,
  broken:
    /(?:動|効|開)[かきい]て?い?(?:ない|ません)|(?:直|治|なお|変わ|通|な|替わ)[らりっ](?:て?い?(?:ない|ません|へん)|とらん)|(?:され|でき|出|反応し|起動し)て?い?(?:ない|ません)(?!の?かな)|エラー(?!処理|ハンドリング|時|メッセージを|ログを|画面)|落ち[てたる]|失敗(?!時|したら|した(?:とき|時|場合))|壊れ|崩れ|化け|なくなっ|[ずズ][れレ]て|消えた|しまっ|こうな[るっ]|ってなる/,
  persists: /まだ|また(?![はね])|まま|相変わらず|同じエラー/,
  doubt: /^(?:うーん|あれ|えっ|ん\?|なんか)|気がする|違和感|微妙|そもそも|[づに]らい|にくい|変[だじな]/,
  why: /(?<![うそこ])なんで(?!す)|なぜ|どうして|何で/,
  challenge:
    /(?:じゃ|では|く|て)ない(?:の|ですか)?\?|のでは|では\?|ないの\?|ありません\?|(?:ダメ|だめ)なの|でしょ|じゃん/,
  contrast: /けど|だが|ですが|のに|^でも|^ただ/,
  removal: /消して|削除して|外して/,
  request:
    /(?:追加|作成|実装|更新|説明|設定)し|作って|書いて|調べて|教えて|入れて|参考に|お願い|もらえ|(?:[^消戻直]し|[おと]い|[めせけみえ])て(?:ください|くれ|ほしい)?[。!]?$|たい(?:[なね]|んだけど)?[。!]?$/,
  routine: /コミットし|プッシュし|(?:push|pull|commit)し|続けて|マージして|pr ?を?[作出]/,
  assent:
    /^(?:はい|うん|いいね|よさそう|いいです|良さそう|ありがと|おけ|了解|じゃあ|では)|(?:治った|直った|なおった|動いた|できた)[わよ]?[。!]?$/,
  addition: /[にれで]も[。!]?$|^(?:他にも|ついでに|次[はに]|それから)/,
  inquiry: /って何|とは|どう(?:やって|して[るい]|いう)|どっち|どれ|っけ|何\?|ですか/,
};

const CHINESE: Patterns = {
  reminder: /[说說讲講][过過了]|告[诉訴][过過]?你|我[说說]的是|[没沒]有?[让讓叫]你|[几幾多]少?[次遍]了|再[说說]一/,
  reproach: /你(?:[为為]什[么麼]|怎[么麼]|又|[干幹]嘛|忘|漏|[没沒]有?)|[谁誰][让讓叫]你|擅自|你把.{1,20}了/,
  rule:
    /^以[后後]|今[后後]|以[后後](?:都|不|[请請别別要])|下次|[从從][现現]在|[记記]住|每次都?要|永[远遠]|一律|[务務]必|始[终終]/,
  wrong:
    /不[对對]|(?<![不报報])[错錯].{0,3}了|[写寫改弄搞][错錯]|是[错錯]的|不正[确確]|(?<![没沒])有[问問][题題]|不行|太.{1,4}(?:了|$)|不是[这這那我]|反了|多[余餘]/,
  objection:
    /^(?:不[,是对對]|等等|等一下|停)|撤[销銷回]|改回|回[滚滾退]|[还還]原|恢[复復]|我的意思|我是[说說]|我要的是/,
  ban: /(?<!要)不要|不[许許准用需]|禁止|(?<![区區分特类類级級识識性个個])[别別](?![的人名])|[没沒]必要/,
  contradiction: /(?<![能是有要可会會行])(?:不|[没沒])[^,?吗嗎]{1,8}[。!]?$/,
  convention: /我[们們](?:都|只|一直|[统統]一)?(?:用|使用)|[规規][范範]是|[约約]定/,
  proof: /你[确確]定|你.{0,8}(?:[测測][试試]|[运運]行|看|跑)[过過了].{0,3}[吗嗎]/,
  overlooked: /已[经經]有|本[来來]|漏了|少了|不[见見]了|故意|明明/,
  preference: /而不是|而是|改[用成为為]|[换換]成|就(?:行|好|可以)|直接|[应應][该該]是/,
  scope: /只[要需改是]/,
  broken:
    /[报報][错錯](?![时時])|失[败敗](?![时時后後]|重[试試])|[乱亂挂掛]了|崩[溃潰]|卡[住死]|[没沒]有?(?:反[应應]|生效|效果|[变變]化|[显顯]示)|不(?:工作|生效|[显顯]示|起作用)|[无無]法|[打跑][不][开開起通]|不了|[坏壞]了/,
  persists: /[还還](?:是|在|有|[没沒])|仍然|依然|依[旧舊]|又|一[样樣]的/,
  doubt: /奇怪|感[觉覺]|真的|好像|不太|[难難]看|我以[为為]/,
  why: /[为為](?:什[么麼]|啥|何)|怎[么麼](?:[还還又没沒不会會])/,
  challenge: /不是.{1,30}[吗嗎]|[难難]道|不能.{1,30}[吗嗎]|不[应應][该該]|有必要/,
  contrast: /但是?|可是|不[过過]/,
  removal: /去掉|[删刪][掉除]/,
  request:
    /^(?:[请請]|[帮幫]我|[给給])|添加|新增|[实實][现現]|[创創]建|[写寫]一|加[一上个個]|更新|一下[^,]{0,10}$|解[释釋]/,
  routine: /提交|推送|[继繼][续續]|合[并併]/,
  assent: /^(?:好|可以|是的|[对對]|[谢謝]|不[错錯]|很好|[没沒][问問][题題])/,
  inquiry: /是什[么麼]|如何|怎[么麼][用做样樣]|哪|有[没沒]有/,
};

const KOREAN: Patterns = {
  reminder: /잖아|라고 ?했|말했|몇 ?번을|시킨 ?적|안 ?시켰/,
  reproach: /왜.{0,30}(?:했|바꿨|지웠|뺐|넣었|만들었)|[맘음]대로|멋대로|빼먹|무시했/,
  rule: /앞으로|다음부터|이제부터|항상|반드시|절대|기억해|무조건/,
  wrong: /틀렸|틀린|틀려|잘못|아닌데|아니[야고었]|아닙니다|아니에요|너무 |반대[야예로]|거꾸로|달라요|다르[네잖]/,
  objection: /^(?:아니|아냐|아뇨|잠깐|그만|멈춰)|그게 ?아니|되돌|돌려 ?[놔놓]|원래대로|롤백|원복|내 ?말은/,
  ban: /지 ?마|지 ?말|금지|필요 ?없/,
  contradiction: /(?:안 |않|없|못 )[^?]{0,8}$/,
  convention: /우리는|우리 ?(?:팀|프로젝트)|컨벤션/,
  proof: /확실해|해 ?봤|확인했[어나]|제대로/,
  overlooked: /이미(?!지)|빠졌|빠뜨|빠져|누락|사라졌|일부러|원래/,
  preference: /말고|대신|아니라|그냥|낫/,
  broken:
    /안 ?(?:돼|되|됩|됨|나와|나오|보여|보이|떠|뜨|열)|(?:에러|오류)가? ?(?:나|났|발생|떠|뜨)|실패(?!하면|할| ?시)|깨[져졌지]|(?:작동|동작).{0,4}[안않]/,
  persists: /아직|여전히|그대로|똑같|또 /,
  doubt: /이상[해하한]|^흠|^음|굳이|별로|것 ?같은데/,
  why: /왜/,
  challenge: /않[나아]요?\?|아닌가|아니야\?|아냐\?|않을까/,
  contrast: /근데|그런데|하지만|는데/,
  removal: /지워|삭제해|빼 ?[줘주]|제거해/,
  request: /추가해|만들어|작성해|구현해|설명해|알려|보여 ?[줘주]|부탁/,
  routine: /커밋|푸시|진행해|계속해/,
  assent: /^(?:네|응|좋아|좋습|고마|감사|그래)/,
  inquiry: /뭐[야예]|어떻게|무엇|어디/,
};

const RUSSIAN: Patterns = {
  reminder:
    /я (?:же |уже |тебе |ведь |не )+(?:говорил|сказал|просил|писал)|я просил|сколько раз|кто (?:тебя )?просил|повторяю/,
  reproach: /(?:зачем|почему) ты|ты (?:опять|снова|не |забыл|сломал|удалил|пропустил|проигнор)|без спрос/,
  rule: /всегда|никогда|впредь|отныне|запомни|в следующии раз|в дальнеишем|на будущее/,
  wrong: /неправильн|неверн|не (?:так|то|тот|та|ту|там|туда)(?![а-я])|слишком|ерунд|бред|перепута|лишн|хуже|наоборот/,
  objection: /^(?:нет|стоп|стои|подожди|погоди)(?![а-я])|верни|откати|отмени|имела? в виду/,
  ban: /(?<![а-я])не (?:надо|нужн|стоит|смеи|[а-я]{2,20}(?:аи|яи|уи|ши|ди|ти)(?:те)?(?![а-я]))|хватит|перестань|нельзя/,
  contradiction: /(?<![а-я])нет? [^?]{1,30}$/,
  convention: /у нас (?:принято|использ)|мы (?:всегда )?(?:используем|пишем)/,
  proof: /ты (?:уверен|вообще|точно|проверял|запускал)/,
  overlooked: /уже есть|пропал|исчез|не хватает|специально|раньше/,
  preference: /вместо|, а не |лучше|просто /,
  scope: /только/,
  broken:
    /не (?:работа|запуска|собира|открыва|отобража|помог|груз|загружа|проход|появ)|пада[ею]т|упал|сломал|(?:по|съ)ехал|красны[ие]$|выдает ошибк|ошибка|ничего не/,
  persists: /все (?:еще|равно)|по-прежнему|опять|снова|та же|то же самое|до сих пор/,
  doubt: /странн|^хм|я думал|не нравится|точно нуж/,
  why: /почему|зачем/,
  challenge: /разве|неужели|не (?:проще|лучше)|нельзя ли/,
  contrast: /(?<![а-я])(?:но|же|ведь)(?![а-я])/,
  removal: /убери|удали(?!л)/,
  request: /^(?:теперь |даваи )?(?:добав|созда|напиш|сдела|реализу|объясн|покаж|обнов|провер)/,
  routine: /закоммит|запуш|продолжаи|запусти(?!л)/,
  assent: /^(?:да|отлично|хорошо|спасибо|супер|ок)(?![а-я])/,
  inquiry: /^(?:что|как|какои|где)(?![а-я])/,
};

/** Spanish and Portuguese share too many words to be told apart in a short turn. */
export const IBERIAN: Patterns = {
  reminder:
    /\b(?:te (?:lo )?(?:he )?(?:dije|dicho|pedi|disse|falei)|(?:ya|ja|eu|no|nao) (?:dije|disse|falei|pedi)|[cq]uantas ve[cz]es|lo que pedi|o que pedi)\b/,
  reproach:
    /\bpor ?que (?:voce|vc|has|[a-z]{2,20}ste)\b|\b(?:olvidaste|rompiste|borraste|ignoraste|esqueceu|quebrou|apagou|ignorou|se te olvido|has (?:roto|olvidado|borrado)|te has dejado|sin preguntar|sem perguntar)\b/,
  rule:
    /\b(?:siempre|sempre|nunca|jamas|a partir de a[hg]ora|de a[hg]ora e[nm]|daqui (?:pra|para)|proxima vez|recuerda|lembre)\b/,
  wrong:
    /\b(?:esta mal|incorrect[oa]|incorret[oa]|errad[oa]|equivocad[oa]|(?:no es|nao e) (?:eso|isso|asi|assim|ese|esse|lo|o que)|asi no|assim nao|demasiado|demais|te equivoca\w+|al reves|ao contrario|sobran?|peor|pior|(?:quedo|ficou) (?:muy|muito) (?:larg|long|grand|lent|compl|confus)\w+)\b/,
  objection:
    /^(?:(?:es[eao]|ess[ea]|isso|ahi|ai) )?(?:no|nao|espera|pera|para)(?:[,.!]|$)|\b(?:revierte|deshaz|desfaz|desfaca|reverta|reverte|me referia|me refiero|quis dizer|como (?:estaba|estava|antes|era antes))\b/,
  ban:
    /\b(?:no|nao) (?:l[oae]s? |me )?(?:uses?|toques?|hagas|faca|cambies|mude|mexa|altere|anadas|agregues|adicione|pongas|coloque|borres|apague|crees|crie|modifiques?|quiero|quero|precisa|hace falta)\b|\b(?:deja|pare|para) de\b/,
  // In Portuguese `no` is "in the", so it negates only where a Spanish verb or its pronoun would follow.
  contradiction:
    /(?:\b(?:nao|nem|ni)\b|^no\b|(?<!que )\bno (?:es|era|son|estan?|hay|has?|hac\w+|tienen?|va|veo|sale|sirve|existe|se|me|te|l[oae]s?)\b)[^?]{1,30}$/,
  convention: /\b(?:usamos|a gente usa|prefiero|prefiro)\b/,
  proof: /\b(?:estas seguro|tem certeza|probaste|voce testou|lo has probado)\b/,
  overlooked: /\b(?:ya existe|ja existe|faltan?|faltou|desaparecio|sumiu|a proposito|de proposito)\b/,
  preference: /\b(?:e[nm] (?:vez|lugar) d[eoa]|ao inves|mejor|melhor|sino|simplemente)\b|, (?:no|nao) /,
  scope: /\b(?:solo|apenas|somente)\b/,
  broken:
    /\b(?:no|nao) (?:se |esta )?(?:funcion|compil|carg|carreg|aparec|abr[ei]|arranc|pasa|passa|muestr|mostr|rod)|\b(?:fall(?:a|an|o|ando)|falh(?:a|am|ou|ando)|rot[oa]|quebrad[oa]|quebraram|(?:da|deu|dando|sale|mismo|mesmo) (?:un |um )?error?)\b/,
  persists:
    /\b(?:(?:siguen?|continuam?)(?! co[nm] (?:el|la|o|a) (?:sig|prox|rest|plan))|todavia|aun|ainda|otra vez|de nuevo|de novo|mismo error|mesmo erro)\b/,
  doubt: /\b(?:raro|estranho|extrano|de verdad|realmente|no me gusta|nao gostei|pensaba|achei que)\b/,
  why: /^\W?(?:pero |mas |y |e )?por ?que\b/,
  challenge: /\b(?:no|nao) (?:seria|deberia|deveria|podria|poderia|puedes|da pra|era)/,
  contrast: /\b(?:pero|porem)\b|(?:^|, )mas\b/,
  removal: /\b(?:quita|elimina|borra|remova|tira|apaga)\b/,
  request:
    /^(?:ahora |agora |por favor,? )?(?:anade|agrega|crea|escribe|implement[ae]|explica|explique|muestra|actualiza|adicion[ae]|cri[ae]|escreva|mostre|atualiz[ae]|revis[ae]|pon|coloca|necesito|preciso)\b/,
  routine: /\b(?:(?:haz|faz|faca) (?:el |o |un |um )?(?:commit|push)|ejecuta|rode)\b/,
  assent: /^(?:si|sim|vale|perfecto|perfeito|gracias|obrigad[oa]|genial|otimo)\b/,
  inquiry: /^\W?(?:que|como|cual|qual|donde|onde|o que)\b/,
};

const IBERIAN_WORDS = wordSet(`
  el los las del una uno por para pero esto eso ese esta estas este con sin muy ya aqui asi ahora hay lo dije nunca
  siempre sigue todavia uses funciona gracias archivo cambies toques hagas mismo vez haz nada usa usamos mal al quita
  nao voce vc isso esse essa uma um com sem ainda agora sempre eu ja em ao os foi ficou erro errado arquivo deu tem
  otro outro antes igual quedo muito como testes sobran equivocaste carpeta pasta continua pagina resultado
  demasiado demais complicado compila nem dependencias lista
`);
const PHRASED_WORDS = wordSet(`
  the and is are to of it that this you we not with for can what why please in on be
  der die das und ist nicht ich du ein eine mit bitte le les est pas je et pour dans une ne des
`);
/** Common in Italian, Dutch, Polish, Turkish, Indonesian and the Nordic languages, and in none that is read. */
const OTHER_WORDS = wordSet(`
  che di della questo quello perche sono hai ho detto ancora gli anche fai usare funziona sbagliato
  het een niet ik dat maar nog geen moet gebruik werkt jest sie czy tego dziala zeby jak
  bir bu degil icin ama yang tidak ini itu jangan saya sudah masih inte och att jag ikke og jeg det
`);
/** Letters of Latin and Cyrillic languages that are not read. */
const OTHER_LETTERS = /[ąęłśżźćńřěůčšžğışőűășțđơưåøæіїєґўђјљњ\u1ea0-\u1ef9]/g;
/** Greek, Armenian to Myanmar (with Hebrew, Arabic, the Indic scripts and Thai), Georgian, Ethiopic and Khmer. */
const OTHER_SCRIPTS = /[\u0370-\u03ff\u0530-\u10ff\u1200-\u139f\u1780-\u17ff]{2}/g;

/**
 * The patterns for a turn's prose: none for English, German and French, and null for a language that is not read.
 * `written` is in lower case, and `plain` is the same without accents.
 */
export function patternsFor(written: string, plain: string): Patterns | null {
  if (/[\u3041-\u30fa]/.test(plain)) return JAPANESE;
  if (/[\uac00-\ud7a3]/.test(plain)) return KOREAN;
  if (/[\u4e00-\u9fff]/.test(plain)) return CHINESE;
  const words = plain.split(/[\s,.!?¿¡]+/);
  const among = (set: ReadonlySet<string>): number => words.filter((word) => set.has(word)).length;
  const [phrased, iberian] = [among(PHRASED_WORDS), among(IBERIAN_WORDS)];
  const letters = (written.match(OTHER_LETTERS)?.length ?? 0) + (written.match(OTHER_SCRIPTS)?.length ?? 0);
  if (among(OTHER_WORDS) + letters > phrased + iberian) return null;
  if (/[а-я]{2}/.test(plain)) return RUSSIAN;
  return iberian > phrased || /[¿¡ñãõ]/.test(written) && phrased === 0 ? IBERIAN : {};
}
