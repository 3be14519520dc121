// How rules are announced, in English and French. The notation is that of `Phrases`.
import { Phrases } from "../../core/base/prose/phrases.ts";
import { wordSet } from "../../core/base/prose/words.ts";

/** Seldom said of anything but a rule. */
export const FROM_NOW_ON: Phrases = new Phrases(`
  from now|here|today on|onward|onwards|forward, from here on out, from this point|day|moment on|onward|onwards|forward
  going|moving forward|forwards, henceforth|hereafter, effective immediately|today|now
  starting|beginning now|today|tomorrow|immediately, starting from|right now|today, starting this|next week|sprint
  dorénavant, à partir|compter de maintenant|demain, à partir|compter d' aujourd'hui, à compter de ce jour`);

/** As often said of software or of things to come. */
export const LATER_ON: Phrases = new Phrases(`
  in|for the future, in|for|on all|any|every? future, as of now|today
  from today|now, next time, for the rest of this|the project, starting with the|this next?
  désormais, à l' avenir, la prochaine fois, les prochaines fois, dès maintenant|aujourd'hui`);

export const PLEDGES: Phrases = new Phrases(`
  i|we will|shall|must|should also|now? always|never, i|we am|are going to always|never, i|we now always|never
  i|we will make|be sure|certain to|i|we always|never, i|we will remember|try to always|never
  i|we will|shall not ... again, i|we will not ... anymore, i|we will no longer, never again will|shall i|we
  i|we promise|pledge|vow|commit|resolve to|never|always|not, i|we am|are committing to
  i|we will|am|are make|making it|this|that a|my|our standing? habit|rule|point|practice|policy
  i|we am|are|have|will adopting|adopted|adopt|setting|instituting a|the|this new|standing|simple|following? rule|policy
  i|we am|are|will adopting|adopt|treating|treat this|that|it as a standing|hard|firm|team|permanent? rule|policy
  let us make this|that|it a standing|hard|firm|team|permanent? rule|policy|habit
  i|we now have a new|standing? rule|policy, it|that|this will not|never happen again
  my|our new|standing rule|policy|practice ... is, the new|standing rule|policy is, the rule is now
  je|nous m'|nous engage|engageons à, je promets de|d', j' en fais une règle, la nouvelle règle est
  je|j'|nous|on ne|n' ... plus jamais, je|j'|nous|on ne|n' ... jamais plus, plus jamais je|ça|on|nous|de`);

/** They make a pledge of a sentence in the first person and the future. */
export const EVERY_TIME: Phrases = new Phrases(`
  every|each single? time, before|after every|each|any, on|for|with every, at the start|end of every|each
  without exception, systematically, as a standing? rule
  toujours|jamais|systématiquement, à|avant|après chaque, chaque fois, ne|n' ... plus $`);

export const OBLIGATIONS: Phrases = new Phrases(`
  must|shall|should|mandatory|forbidden|banned|prohibited|off-limits, has|have|needs|need to, off limits, may not
  is|are not|never? required|allowed|permitted
  doit|doivent|devra|devront|devons|faut|faudra|interdit|interdite|interdits|obligatoire`);

export const QUANTIFIERS = wordSet(`every each all any no nobody everyone nothing everything
  chaque tout toute tous toutes aucun aucune personne`);

/** What an agent or a team makes and does. */
export const WORK = wordSet(`commit pr pull merge push branch change changes migration deploy deployment release review
  fix bugfix hotfix patch feature upgrade dependency dependencies test refactor edit rollout incident postmortem task
  ticket session agent subagent contributor developer engineer team everyone nobody nothing everything email post draft secret work
  déploiement livraison modification changement correctif branche revue relecture fonctionnalité dépendance tâche
  équipe envoi devis`);

export const WORK_PRACTICES: Phrases = new Phrases(`
  reviewed|approved|tested|documented|proofread|announced|double-checked|reviewer|reviewers|sign-off|changelog
  have|has|include|includes|get|gets|with a|an|its? own|unit|regression|integration|e2e? test|tests|review|owner|runbook
  signed off, go|goes through, before merge|merging|shipping|release|pushing|committing|deploying|sending
  before it|they is|are|being? merged|sent|shipped|deployed|published|ships|ship
  relu|relue|relus|relues|approuvé|approuvée|testé|testée|documenté|documentée|relecture, passer|passe|passera par`);

export const SOFTWARE = wordSet(`it app application script function method endpoint api server service client parser
  cache page button form field dialog modal banner screen dashboard job cron worker daemon pipeline workflow build
  tool cli command program system library module component handler logger exporter importer scheduler linter compiler
  formatter bot site website editor table query request response call row column key value token cookie user visitor
  customer error warning log notification alert report timestamp date link file upload download backup retry login
  mode theme setting certificate
  bouton formulaire champ serveur fonction outil commande requête utilisateur écran fichier erreur tableau appli`);

export const SOFTWARE_VERBS = wordSet(`returns return throws retries renders displays displayed shows shown appears
  appear expires expire redirects loads prints defaults aborts automatically renvoie affiche affichent automatiquement`);

/** What a program does to its data, whatever the data is called. */
export const PROCESSING: Phrases = new Phrases(`
  is|are|be now? generated|cached|computed|rendered|parsed|compressed|sorted|encoded|resized|loaded|indexed|fetched
  through the reducer|store|dispatcher|middleware|proxy|queue|router|cache
  est|sont|sera|seront généré|générée|générés|générées|calculé|calculée|calculés|calculées|trié|triée|triés|triées`);

/** Software that is yet to be written, so that a demand on it binds its authors. */
export const FUTURE_WORK: Phrases = new Phrases(`
  every|each|any|all new endpoint|endpoints|route|routes|component|components|module|modules|service|services|code`);

/** Where the agent writes down how it is to behave. */
export const NOTES: Phrases = new Phrases("claude.md|agents.md, to|in my memory, dans|en ma mémoire");

/** The report of a change to some software, whose effect the next words may describe. */
export const CHANGES: Phrases = new Phrases(`
  changed|updated|enabled|disabled|switched|configured|fixed|patched|raised|lowered|scheduled|turned|modifié|activé
  i|we have? set|added|made, this fix|change|patch|setting`);

/** The verbs with which a rule is given as an order. */
export const ORDERS = wordSet(`always never do use run check ask keep write read make verify avoid stop only please
  toujours jamais ne plus pas`);

const KINDS = "new|standing|team|house|hard|golden|personal|working|permanent|project|ground|process|my|our|the";

/** A line or a heading that is only this, or this and a colon. */
export const LABELS: Phrases = new Phrases(`
  ${KINDS} ${KINDS}? rule|rules|policy|commitment|habit, rule|rules|policy|commitment
  new|standing|team|house|working|my|our ${KINDS}? convention|agreement
  new|standing rule|policy|convention for the|this team|project|repo|repository
  rule|policy adopted|learned|added|1|2|3, rule|rules for myself|me|us, rule|rules for the future|team, note to self
  règle|règles|engagement|consigne, nouvelle|nouvelles|ma|notre règle|règles|consigne|convention
  règle permanente|adoptée|retenue, règle d' équipe|or`);

export const OTHER_RULES: Phrases = new Phrases(`
  lint|linter|eslint|stylelint|ruff|clippy|biome|rubocop|semgrep|css|stylesheet|selector|firewall|pare-feu|iptables
  ufw|nftables|waf|makefile|nginx|rewrite|redirect|udev|prometheus|alertmanager|iam|cors|csp|grammar|tcp|udp|inbound
  outbound|ingress|lifecycle|retention|role|bucket, security group, make target|rule`);

export const OFFERS: Phrases = new Phrases(`
  if you want|like|prefer|agree|wish|would, i|we could|might|can|may, i|we would, would be, i suggest|propose|recommend
  want me to, like me to, consider, you may|might|could, one option, up to you, whether
  si tu|vous le? veux|voulez|souhaites|souhaitez|préfères|préférez, je|on|nous peux|peut|pourrais|pourrait|pourrions
  je te|vous? propose|suggère|recommande|conseille`);

export const DENIALS: Phrases = new Phrases(`
  not saying|promising|claiming|proposing|promise|say|mean|guarantee|pledge, no new|standing|such? rule|policy|promise
  not a|an new|standing|general|permanent? rule|policy|promise|commitment|from-now-on, one-off
  not make|making|made|adopt|adopting|adopted|set|setting|add|adding|added ... rule|policy, nothing changes
  no action|change|changes|work ... needed|required
  pas une|de nouvelle? règle, aucune nouvelle? règle, ne dis|promets pas, ne peux pas promettre`);

/** The rule is reported: it is someone else's, or a past one. */
export const SOURCES: Phrases = new Phrases(`
  according to, per the|their, under the|their, their|its|'s * *? policy|rules|guidelines|terms|docs|requirements
  their|its|'s policy|rule|rules|guidelines|terms|docs|requirement|requirements|limit
  says|said|states|stated|requires|mandates|demands|wrote|specifies|insists|enforces, used to, by law, announced that
  upstream|maintainers|spec|specification|regulation|gdpr|rfc, old|previous|former|existing rule|policy
  selon|exige|exigent|impose|imposent|stipule|indique|rgpd, a|ont annoncé, d' après, ancienne règle`);

export const WILL: Phrases = new Phrases("i|we will|shall, i|we am|are going to, let us, je|nous|on vais|allons|va");

/** What cannot be pledged: `I will never know`. */
export const NOT_CONDUCT: Phrases = new Phrases(`
  know|understand|see|receive|need|reach, end up, get here|there, get ... back $
  be able|sure|certain|notified|happy|glad|available|here, have access|to|enough|more|less|fewer
  get|have a|an|the? error|errors|alert|alerts|notified|warning|warnings|same|timeout|400|401|403|404|429|500`);
