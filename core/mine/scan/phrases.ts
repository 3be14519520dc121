// What pushback sounds like, in English, German and French. Spelt as `wordsOf` gives it, without accents.
import { Phrases } from "../../base/prose/phrases.ts";

export interface LexicalSignal {
  name: string;
  weight: number;
  /** Count wherever they stand. */
  anywhere?: Phrases;
  /** Count at the start of a sentence or of a clause. */
  opening?: Phrases;
  /** Set when the words are about work that has been done, and so mean nothing before the agent has done any. */
  looksBack?: true;
  /** Set when the words count only in a short sentence that is no question. */
  terse?: true;
}

/** How people type in a chat, and the words that they mean. */
export const CHAT_SPELLINGS: ReadonlyMap<string, string> = new Map(Object.entries({
  ...{ u: "you", youre: "you are", youve: "you have", thats: "that is", cant: "can not", wont: "will not" },
  ...{ nich: "nicht", nix: "nichts", gibts: "gibt es", haste: "hast du" },
  ...{ tas: "t' as", jai: "j' ai", jte: "je te", cest: "c' est", nan: "non" },
  ...{ pk: "pourquoi", pq: "pourquoi", tjs: "toujours", tjrs: "toujours" },
}));

/** After a clause's start, each of these opens a condition: "return 404 if it does not exist" reports no fault. */
export const CONDITIONS: Phrases = new Phrases(
  "if|when|whether|where|unless|until|wenn|ob|falls|si|quand|lorsque, s' il|ils",
);

/** Words that may come before a clause's real start. */
export const FILLERS: Phrases = new Phrases(`
  please|pls|and|but|so|also|oh|ok|okay|hey|hm|hmm|well|just|now|then|ugh|bitte|und|aber|et|mais|alors|stp|svp|surtout
  can|could|would|will you, merci de
`);

/** What sounds like pushback and is none: courtesy, agreement, the user's own doubts, a question about what to do. */
export const HARMLESS: Phrases = new Phrases(`
  never mind, do not worry|hesitate|mind|know|care|understand, no problem|worries|rush|hurry|idea|thanks, not sure|bad|urgent
  you are|were right, what|as|like you said, do you think|prefer, can|could|should|shall|do we, or not $, stop the
  kein problem|stress|ding|thema, keine sorge|ahnung|eile, nicht schlimm|schlecht|sicher, nein danke, weiss nicht
  du hast recht, sollen|sollten|konnen|wollen wir, oder nicht $
  pas de souci|soucis|probleme, pas grave|mal|sur|besoin, ne t' inquiete pas?, t' inquiete pas?, n' hesite|hesitez pas?, non merci
  ne sais pas, sais pas, tu|t' as raison, est ce qu' on, ou|pourquoi pas $, pas a pas, arrete|arretez le|la|les|l'
`);

const NEGATORS = "not|never|nicht|nichts|nie|pas|jamais|rien";

export const LEXICAL_SIGNALS: readonly LexicalSignal[] = [
  {
    name: "reminder",
    weight: 5,
    anywhere: new Phrases(`
      i|we have|had? already|just|literally|explicitly|clearly? told|said|asked|agreed|mentioned|discussed|explained
      how many times do|have|must|did i, second|third|fourth|fifth|last|umpteenth time i|you|now|today, for the last time
      i did not ask|say|want|tell, i never asked|said|told|wanted, nobody|who asked|told, did i ask|say|tell
      not what i|we, we have? been over|through, we talked about, once again, yet again
      ich habe|hab|hatte ... gesagt|gebeten|verlangt|geschrieben, habe|hab|hatte ich ... gesagt|gebeten|verlangt
      wie gesagt|besprochen, wie oft ... noch, schon wieder, zum zweiten|dritten|letzten|wiederholten mal, nicht was ich
      je t'|te|vous ... dit|demande|repete|repeter, j' ai|avais deja|bien|pas|jamais? dit|demande, je n' ai pas|jamais|rien demande|dit
      combien de fois, pas ce que j'|je, encore une fois, comme convenu, deuxieme|troisieme|derniere fois que
    `),
    opening: new Phrases("again $, nochmal $, encore $"),
  },
  {
    name: "reproach",
    weight: 5,
    looksBack: true,
    anywhere: new Phrases(`
      why did|do|are|would|have|were not? you, why is|are|was|were there|this|that|it|these ... still|again|here|gone|now
      you keep|kept|always|never|still|again|constantly, you ... again $, you did|have|do|can not, you are|were not
      you have|just|also|completely? forgot|forgotten|missed|ignored|broke|broken|skipped|deleted|removed|overwrote|dropped
      you have|just|also? changed|touched|left|invented|guessed|assumed|claimed|lied|misread|misunderstood|hardcoded|made
      you should|must not, you should have, you are|were supposed|meant, what are you doing, without asking|checking|telling
      you have|just? said|told|added|edited|pushed|committed|renamed|rewrote|used|put|wrote
      warum|wieso|weshalb * du, warum|wieso ist|sind ... jetzt|wieder|weg
      du hast ... vergessen|ignoriert|geloscht|kaputt|ubersehen|geandert|nicht|wieder
      du sollst|solltest|darfst|kannst ... nicht|nie|kein|keine|doch, du machst|vergisst|ignorierst, ohne zu fragen, was soll das
      pourquoi tu|t'|as|avez|vous, pourquoi est ce que tu, tu|t' as encore|oublie|casse|supprime|ignore|modifie|change|invente
      tu n' as|aurais|as pas, tu aurais du, tu recommences|continues|oublies|ignores, sans me? demander|prevenir
    `),
  },
  {
    name: "rule",
    weight: 4,
    anywhere: new Phrases(`
      from now|here on, going forward, in the? future $, next time, remember to|that|this, as a rule, keep in mind
      the|new|house|general rule is|here, make it a rule, every|each time you, whenever you, never ever|again, ever again
      ab jetzt|sofort, von jetzt|nun an, in zukunft, kunftig|zukunftig|kuenftig|grundsatzlich, merk|merke dir, denk|denke daran|dran
      nachstes|nachsten mal, nie wieder, desormais|dorenavant, a partir de maintenant, a l' avenir, prochaine fois
      souviens|rappelle toi, retiens, plus jamais, chaque fois que tu
    `),
    opening: new Phrases("always *, rule|regel|regle|remember|reminder $, immer *, toujours *"),
  },
  {
    name: "wrong",
    weight: 3,
    looksBack: true,
    anywhere: new Phrases(`
      is|are|was|were|got|went it|all|still|just|completely|totally|the? wrong|incorrect|backwards|unnecessary|overkill|useless
      that|this|it is|was not, not quite|right|correct|true|needed|necessary|acceptable, not like that|this, not how|where
      still fails|failing|broken|red|wrong|there|crashes|happens|happening|not|errors|shows|getting|see, still does|is|do not
      that|this|it did|does not, that|this|it broke|breaks, now broken|red|fails|failing, broken|red|fails|failing now|again, makes no sense, is worse
      too long|verbose|complex|complicated|much|many|clever|big|wordy|broad, over-engineered|overengineered|overcomplicated
      same error|problem|issue|bug|failure $, still the? same
      falsch|falsche|falschen|falscher|falsches|quatsch|unsinn|unnotig|kaputt, stimmt|passt so? nicht, immer noch, noch immer
      funktioniert|geht|klappt ... nicht, so nicht, nicht so|richtig, zu lang|viel|viele|kompliziert|ausfuhrlich|umstandlich|umstaendlich
      gleiche|gleicher|selbe|selber|derselbe|dasselbe|gleiches fehler|problem $, jetzt rot, ist ... schlimmer|schlechter
      est|sont faux|fausse|incorrect|casse|inutile, tu te trompes, t' es trompe, toujours pas, marche|fonctionne|passe|passent|compile pas|plus, pas ca|bon|correct
      pas comme ca, pas le|la bon|bonne, mauvais|mauvaise, n' importe quoi, trop long|longue|complique|verbeux|de|d'
      meme erreur|probleme|bug $, est pire
    `),
    opening: new Phrases("wrong|incorrect|faux"),
  },
  {
    name: "objection",
    weight: 3,
    looksBack: true,
    opening: new Phrases(`
      no|nope|nah|nein|nee|non, wait|stop|actually|argh|wtf|seriously $, hold|hang on, not that|this|there|those|the|in|here
      undo|revert|rollback, roll|put|change|take|switch ... back, i meant, leave ... alone, that is enough, i only|just wanted
      ne|halt|stopp|moment|warte $, mach|nimm|setz|setze ... ruckgangig|rueckgaengig|zuruck|zurueck, mach|nimm ... wieder weg|raus
      ich meinte, ich wollte nur|doch, lass das, lass ... ruhe
      attends|attendez $, annule|annulez|remets|remettez, reviens en arriere, je voulais dire|juste|seulement, laisse ... tranquille
    `),
  },
  {
    name: "ban",
    weight: 3,
    opening: new Phrases(`
      do not *, never *, stop|quit|avoid *, no more, we|i do not want|use|do|like|allow, we never
      nie|niemals|nicht|kein|keine|keinen|vermeide *, hor|hoer ... auf, auf keinen fall
      mach|benutze|verwende|nutze|nimm|andere|schreib|schreibe|fass|fuge|losche|committe|pushe ... nicht|nie|niemals|kein|keine|keinen
      ne|n' ... pas|jamais|plus|rien|aucun|aucune, arrete|arretez|evite|evitez|jamais, pas de|d', il ne faut, je ne veux pas|plus
    `),
  },
  {
    name: "contradiction",
    weight: 2,
    looksBack: true,
    terse: true,
    anywhere: new Phrases(NEGATORS),
  },
  {
    name: "convention",
    weight: 3,
    anywhere: new Phrases(`
      we always|only? use|keep|put|write|prefer|name|call, our convention|conventions|style|standard|policy
      i would? prefer|rather, belong|belongs in|under|to|next|with, off limits, not allowed, supposed to
      wir benutzen|verwenden|nutzen|schreiben, bei uns, ich bevorzuge, gehort|gehoren in|nach|unter
      on utilise|ecrit|met, nous utilisons, chez nous, je prefere, notre convention
    `),
  },
  {
    name: "proof",
    weight: 3,
    looksBack: true,
    anywhere: new Phrases(`
      did|have you even|actually|really? run|test|tested|check|checked|read|try|tried|verify|verified|look, are you sure
      before you? say|saying|claim|claiming|tell|telling, prove it, actually run|test|check|read|verify, ask me? first|before
      hast du ... getestet|gepruft|gelesen|ausgefuhrt|ausprobiert, bist du dir? sicher, frag ... vorher|erst
      as tu ... teste|verifie|lu|lance, tu as ... teste|verifie, tu es sur, avant de dire, demande moi? avant
    `),
  },
  {
    name: "overlooked",
    weight: 2,
    looksBack: true,
    anywhere: new Phrases(`
      already|deliberately|deliberate|intentional|intentionally|supposedly|anymore, on purpose, for a reason, no longer
      was|were fine|working|there|correct|right|needed, worked|passed before|earlier|yesterday, used to work|pass
      is|are now? missing|gone|generated|deprecated|untouched, what happened to, where did|is ... go|gone, i expected|wanted|needed
      i can|do not see|find|read|follow|review, absichtlich|bereits|fehlt|fehlen, mit absicht, gibt es schon, war ... vorher
      you are|were, du hast, das hast du, tu|t' as
      deja|expres|volontairement, il manque, marchait|fonctionnait, a disparu
    `),
  },
  {
    name: "preference",
    weight: 2,
    anywhere: new Phrases(`
      instead|prefer|always|rather, should|must be|go|have|stay|live|use, in this repo|project|codebase
      stattdessen|statt|anstatt|lieber|immer|sondern, plutot|toujours, au lieu, a la place
    `),
    opening: new Phrases("not *, pas *"),
  },
  {
    name: "negation",
    weight: 1,
    anywhere: new Phrases(`${NEGATORS}|no|without|kein|keine|keinen|ohne|sans`),
  },
  {
    name: "scope",
    weight: 1,
    anywhere: new Phrases(`
      only|minimal|simpler|shorter|smaller|unrelated, nothing else, nur|einfacher|kurzer, seulement|uniquement|juste
    `),
  },
];

/** A prompt made only of these lets the agent go on, whatever came before it. */
export const ACKNOWLEDGEMENTS: Phrases = new Phrases(`
  ok|okay|k|y|yes|yep|yeah|sure|thanks|thx|great|good|nice|perfect|cool|fine|lgtm|continue|proceed|resume|please|done|sorry
  thank you, go on|ahead?, do|ship it, keep going, carry on, looks|sounds good, try again, retry
  ja|danke|gut|super|passt|weiter|bitte|genau, mach weiter, oui|merci|parfait|vas-y|bien|continuez, vas y, d' accord
`);
