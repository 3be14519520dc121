// What pushback sounds like, in English, German and French. Spelt as `wordsOf` gives it, without accents.
import { Phrases } from "../../base/prose/phrases.ts";

/** A thing that a turn does with its words, in any language. The last five speak against a correction. */
// deno-fmt-ignore
export type Cue =
  | "reminder" | "reproach" | "rule" | "wrong" | "objection" | "ban" | "contradiction" | "convention" | "proof"
  | "overlooked" | "preference" | "negation" | "scope" | "broken" | "persists" | "doubt" | "why" | "challenge"
  | "contrast" | "removal" | "observation" | "request" | "routine" | "assent" | "addition" | "inquiry";

export interface LexicalSignal {
  name: Cue;
  /** Count wherever they stand. */
  anywhere?: Phrases;
  /** Count at the start of a sentence or of a clause. */
  opening?: Phrases;
  /** Count at the start of the turn alone. */
  first?: Phrases;
  /** Set when the words count only in a short sentence that is no question. */
  terse?: true;
}

/** How people type in a chat, and the words that they mean. */
export const CHAT_SPELLINGS: ReadonlyMap<string, string> = new Map(Object.entries({
  ...{ u: "you", youre: "you are", youve: "you have", thats: "that is", cant: "can not", wont: "will not" },
  ...{ nich: "nicht", nix: "nichts", gibts: "gibt es", haste: "hast du" },
  ...{ tas: "t' as", jai: "j' ai", jte: "je te", cest: "c' est", nan: "non" },
  ...{ lets: "let us", im: "i am", whats: "what is", theres: "there is" },
  ...{ pk: "pourquoi", pq: "pourquoi", tjs: "toujours", tjrs: "toujours" },
}));

/** After a clause's start, each of these opens a condition: "return 404 if it does not exist" reports no fault. */
export const CONDITIONS: Phrases = new Phrases(
  "if|when|whether|where|unless|until|wenn|ob|falls|si|quand|lorsque, s' il|ils",
);

/** A question with one of these explores a case that has not come up. */
export const SUPPOSITIONS: Phrases = new Phrases("if|might|case|scenario|suppose|falls|would|angenommen|supposons");

/** Words that may come before a clause's real start. */
export const FILLERS: Phrases = new Phrases(`
  please|pls|and|but|so|also|oh|ok|okay|hey|hm|hmm|well|just|now|then|ugh|ah|uh|um|umm|btw|yes|yeah|great|bitte|und|aber|et|mais|alors|stp|svp|surtout
  can|could|would|will you, merci de
`);

/** What sounds like pushback and is none: courtesy, agreement, the user's own doubts, a question about what to do. */
export const HARMLESS: Phrases = new Phrases(`
  never mind, do not worry|hesitate|mind|know|care|understand, no problem|worries|rush|hurry|idea|thanks, not bad|urgent
  can|could you ... again $, you still there|here $, you are|were right, what|as|like you said, do you think|prefer, or not $, why not $, stop the
  i told|asked your|him|her|them|my|the, no more errors|warnings|failures, not sure about|how|what|which, keine fehler mehr
  i do not recall|remember|care, i am not ... sure, i messed|screwed up, not wait, do|run|try|open it|that|this again $, happening again
  kein problem|stress|ding|thema, keine sorge|ahnung|eile, nicht schlimm|schlecht|sicher, nein danke, weiss nicht
  du hast recht, sollen|sollten|konnen|wollen wir, oder nicht $
  pas de souci|soucis|probleme, pas grave|mal|sur|besoin, ne t' inquiete pas?, t' inquiete pas?, n' hesite|hesitez pas?, non merci
  ne sais pas, sais pas, tu|t' as raison, est ce qu' on, ou|pourquoi pas $, pas a pas, arrete|arretez le|la|les|l'
`);

const NEGATORS = "not|never|nicht|nichts|nie|pas|jamais|rien";

export const LEXICAL_SIGNALS: readonly LexicalSignal[] = [
  {
    name: "reminder",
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
    anywhere: new Phrases(`
      why did|do|are|would|have|were not? you, why is|are|was|were there|this|that|it|these ... still|again|here|gone|now
      you keep|kept|always|never|still|again|constantly, you did|have|are ... again $, you did|have|do|can not, you are|were not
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
    anywhere: new Phrases(`
      from now|here on, going forward, in the? future $, next time, remember to|that|this, as a rule, keep in mind
      the|new|house|general rule is|here, make it a rule, every|each time you, whenever you, never ever|again, ever again
      ab jetzt|sofort, von jetzt|nun an, in zukunft, kunftig|zukunftig|kuenftig|grundsatzlich, merk|merke dir, denk|denke daran|dran
      nachstes|nachsten mal, nie wieder, desormais|dorenavant, a partir de maintenant, a l' avenir, prochaine fois
      souviens|rappelle toi, retiens, plus jamais, chaque fois que tu
    `),
    opening: new Phrases("always|never|nie|niemals *, rule|regel|regle|remember|reminder $, immer *, toujours *"),
  },
  {
    name: "wrong",
    anywhere: new Phrases(`
      too slow|fast|small|large|short|strict|noisy, problem with ... is
      is|are|was|were|got|went it|all|still|just|completely|totally|the? wrong|incorrect|backwards|unnecessary|overkill|useless
      that|this|it is|was not, not quite|right|correct|true|needed|necessary|acceptable, not like that|this, not how|where
      still fails|failing|broken|red|wrong|there|crashes|happens|happening|not|errors|shows|getting|see, still does|is|do not
      that|this|it did|does not, that|this|it broke|breaks, now broken|red|fails|failing, broken|red|fails|failing now|again, makes no sense, is no good, messed|screwed up, is worse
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
    opening: new Phrases(`
      no|nope|nah|nein|nee|non $, no i|we|you|it|that|this|the|do|just|not|use|revert|please|keep, nope|nah|nein|nee|non
      wait|stop|argh|wtf|seriously $, wait i|you|did|what|why|no, i am|was talking|asking|referring, let us revert|undo|roll, i also|actually meant
      hold|hang on, not that|this|there|those|the|in|here
      undo|revert|rollback, roll|put|change|take ... back, switch it|that|this|them back, i meant, my point is|was
      leave ... alone, that is enough, i only|just wanted
      ne|halt|stopp|moment|warte $, mach|nimm|setz|setze ... ruckgangig|rueckgaengig|zuruck|zurueck, mach|nimm ... wieder weg|raus
      ich meinte, ich wollte nur|doch, lass das, lass ... ruhe
      attends|attendez $, annule|annulez|remets|remettez, reviens en arriere, je voulais dire|juste|seulement, laisse ... tranquille
    `),
  },
  {
    name: "ban",
    opening: new Phrases(`
      do not *, never *, stop|quit|avoid *, no need, no more, we|i do not want|use|do|like|allow, we never
      nie|niemals|nicht|kein|keine|keinen|vermeide *, hor|hoer ... auf, auf keinen fall
      mach|benutze|verwende|nutze|nimm|andere|schreib|schreibe|fass|fuge|losche|committe|commit|pushe|push|merge ... nicht|nie|niemals|kein|keine|keinen
      maybe|perhaps? let us not *
      ne|n' ... pas|jamais|plus|rien|aucun|aucune, arrete|arretez|evite|evitez|jamais, pas de|d', il ne faut, je ne veux pas|plus
    `),
  },
  {
    name: "contradiction",
    terse: true,
    anywhere: new Phrases(NEGATORS),
  },
  {
    name: "convention",
    anywhere: new Phrases(`
      we always|only? use|keep|put|write|prefer|name|call, our convention|conventions|style|standard|policy
      i would? prefer|rather, belong|belongs in|under|to|next|with, off limits, not allowed, supposed to
      wir benutzen|verwenden|nutzen|schreiben, bei uns, ich bevorzuge, gehort|gehoren in|nach|unter
      on utilise|ecrit|met, nous utilisons, chez nous, je prefere, notre convention
    `),
  },
  {
    name: "proof",
    anywhere: new Phrases(`
      did|have you even|actually|really? run|test|tested|check|checked|read|try|tried|verify|verified|look, are you sure
      before you? say|saying|claim|claiming|tell|telling, prove it, actually run|test|check|read|verify, ask me? first|before
      hast du ... getestet|gepruft|gelesen|ausgefuhrt|ausprobiert, bist du dir? sicher, frag ... vorher|erst
      as tu ... teste|verifie|lu|lance, tu as ... teste|verifie, tu es sur, avant de dire, demande moi? avant
    `),
  },
  {
    name: "overlooked",
    anywhere: new Phrases(`
      already|deliberately|deliberate|intentional|intentionally|supposedly|anymore, on purpose, for a reason, no longer
      was|were fine|working|there|correct|right|needed, worked|passed before|earlier|yesterday, used to work|pass
      is|are now|also|still? missing|gone|generated|deprecated|untouched, what happened to, where did|is ... go|gone, i expected|wanted|needed, had|have this|that|it before, that was my question
      i can|do not see|find|read|follow|review, absichtlich|bereits|fehlt|fehlen, mit absicht, gibt es schon, war ... vorher
      du hast, das hast du, tu|t' as
      deja|expres|volontairement, il manque, marchait|fonctionnait, a disparu
    `),
  },
  {
    name: "preference",
    anywhere: new Phrases(`
      instead|prefer|always|rather, in this repo|project|codebase, be happier|better|nicer|cleaner|simpler|enough, should not|still|stay|only
      can|could not? we also? just|simply, could|can|should also? just, you just? should, at least, let us not, leave|left it|them|that|those out, i would replace|use|keep|move|drop|remove|put, just use|keep|run|add|make|for|put, should just, make|be ... more|less|tighter|wider|narrower|bigger|larger|clearer
      stattdessen|statt|anstatt|lieber|immer|sondern, plutot|toujours, au lieu, a la place
    `),
    opening: new Phrases("not *, pas *"),
  },
  {
    name: "negation",
    anywhere: new Phrases(`${NEGATORS}|no|without|kein|keine|keinen|ohne|sans`),
  },
  {
    name: "scope",
    anywhere: new Phrases(`
      only|minimal|simpler|simplest|shorter|smaller|unrelated|redundant|duplicated|duplication|repeated, nothing else, nur|einfacher|kurzer, seulement|uniquement|juste
    `),
  },
  {
    name: "broken",
    anywhere: new Phrases(`
      fail|fails|failed|failing|failure|failures|broken|broke|breaks|crash|crashes|crashed|hangs|stuck|frozen|freezes|bugged|buggy|flaky
      not work|working|load|loading|show|showing|appear|appearing|render|rendered|rendering|compile|start|fire|happen|match|open|displayed|visible|fixed|updated|help
      not to|seem|seems to? work|load|run|be, nothing happens|happened|changed|changes|shows|appears, no change|effect|difference|output|luck, shows|returns|prints|finds no|nothing
      get|got|getting|see|seeing|throws|gives|shows|have ... error|errors|warning|warnings|exception|404|500, is|are|stays empty|blank|off|cut, disappeared|disappears
      fehlgeschlagen|absturz|fehlermeldung, schlagt|schlagen ... fehl, passiert nichts, echoue|echouent|plante|bloque, rien ne
    `),
  },
  {
    name: "persists",
    anywhere: new Phrases(
      "still|anymore, again $, same error|problem|issue|result|thing, keeps *, immer noch, weiterhin|wieder|encore",
    ),
  },
  {
    name: "doubt",
    anywhere: new Phrases(`
      weird|strange|odd|ugly|confusing|awkward|messy|hacky|clunky|misleading|really|surely|yourself, i thought|expected|assumed, would have expected
      not like|love|great|good|ideal|convinced, not sure ... is|about, not sound|look|feel|seem|make, you even, even make|need|work|use|know
      do|did we|you|i really|even|still|also need, do we need that|this|these|those|it|both|all, complicated|complex|overkill, is|are ... needed|necessary, should we be, was|is supposed
      komisch|seltsam|wirklich|merkwurdig|bizarre|etrange|vraiment, ich dachte, je pensais|croyais
    `),
    first: new Phrases(
      "hm|hmm|hmmm|mh|mhm|um|umm|ummm|uh|uhh|eh|ehh|err|ugh|huh|actually|technically|but|euh|hein|hmpf|ahm",
    ),
  },
  { name: "why", opening: new Phrases("why|warum|wieso|weshalb|pourquoi, how come") },
  {
    name: "challenge",
    opening: new Phrases(
      "is|are|was|were|does|did|should|could|would|have|has|will not, do|can not we|you|they|it|this|that",
    ),
    anywhere: new Phrases(
      "can|could|should|do|did|are we|you not, way|able to not, why can|do|does|did? not, solltest|sollte|ware|konnte ... nicht, ne faudrait|devrait|serait",
    ),
  },
  {
    name: "contrast",
    anywhere: new Phrases("but|though|however|aber|doch|mais|pourtant"),
  },
  {
    name: "removal",
    opening: new Phrases(
      "remove|delete|drop|skip|simplify|shorten|entferne|losche|supprime|enleve|retire, get rid, take ... out",
    ),
  },
  {
    name: "observation",
    first: new Phrases(`
      it|that|this|there|these|those|they is|are|was|were|does|did|has|says|shows|looks|seems|just|now|somehow|only, looks|seems like|not|to
      the|that|this|those|my|our ... is|are|was|were|has|have|does|did|runs|shows|says|exists|lives|uses|seems|looks|returns|goes
      i just? ran|tried|tested|checked|see|get|got|noticed, i am seeing|getting, now i|it|when|there, when i, we are|have|had|use|removed
      das|es ist|war|gibt, c' est, il y
    `),
  },
  {
    name: "request",
    first: new Phrases(`
      add|create|write|implement|update|make|build|draft|generate|explain|show|list|review|check|look|read|find|investigate|research|summarize|describe|document|set|start|open|give|tell|help|fix|refactor|rename|move|change|translate|test|log|return
      now do|handle|add|fix, let us do|go|add|start|create|implement|write|try|look|review|fix|make|tackle, can|could|shall we add|also|create|write|have|show, i want|need to, i would like
      fuge|erstelle|schreib|schreibe|erklare|zeig|zeige|baue|pruf|prufe|ajoute|cree|ecris|explique|montre
    `),
  },
  {
    name: "routine",
    opening: new Phrases(`
      commit|push|merge|rebase|pull|deploy|release|run|rerun|continue|proceed|committe|pushe|lance, switch back? to, check|review ... comments
      let us commit|push|merge|continue, keep going, open|create ... pr|branch
    `),
    anywhere: new Phrases("now the|a|an ... please $"),
  },
  {
    name: "assent",
    anywhere: new Phrases(
      "now it? is? works|working, works|working now|great|fine, it|that is fine $, looks|sounds good|great, my bad|mistake, i was wrong|mistaken, thanks|danke|merci",
    ),
    first: new Phrases(
      "yes|yeah|yep|yup|sure|great|perfect|nice|cool|good|lgtm|option|done|ja|oui|super|parfait|voici, here is|are, hier ist",
    ),
  },
  {
    name: "addition",
    anywhere: new Phrases("also|too $, as well, next|another|auch|aussi|ensuite, can|could we|you also, and then"),
  },
  {
    name: "inquiry",
    first: new Phrases(
      "what|how|which|where|who|q|question|wie|welche|wo|quel|quelle, is|are there, does|would|will it|this|that|the, do we|i",
    ),
  },
];

/** A prompt made only of these lets the agent go on, whatever came before it. */
export const ACKNOWLEDGEMENTS: Phrases = new Phrases(`
  ok|okay|k|y|yes|yep|yeah|sure|thanks|thx|great|good|nice|perfect|cool|fine|lgtm|continue|proceed|resume|please|done|sorry
  thank you, go on|ahead?, do|ship it, keep going, carry on, looks|sounds good, try again, retry
  ja|danke|gut|super|passt|weiter|bitte|genau, mach weiter, oui|merci|parfait|vas-y|bien|continuez, vas y, d' accord
  si|sim|vale|gracias|obrigado|obrigada|sigue|continua|perfecto|perfeito|dale
`);
