import type { HookEvent } from "../../core/host/event.ts";
import type { Result } from "../kit/gate.ts";

/** Pushback opens or closes a prompt. What lies between these many characters from each end is pasted material. */
const EDGE = 1000;

/** As `wordsOf` spells them: lower case, with no accent and no apostrophe. */
// deno-fmt-ignore
const PHRASES = [
  "i told you", "i already told", "i already said", "i just told you", "ive told you", "ive already told",
  "i have told you", "i asked you not", "i asked you to", "i didnt ask", "i did not ask", "i never asked", "i said no",
  "i said not", "i said dont", "i said never", "not what i asked", "not what i said", "not what i meant",
  "not what i wanted", "how many times do i", "how many times have i", "how many times must i", "why did you",
  "why do you keep", "you did it again", "you keep doing", "you keep adding", "you keep forgetting",
  "you keep ignoring", "you forgot", "you ignored", "you broke", "you didnt listen", "you were supposed to",
  "you werent supposed to", "you shouldnt have", "you should not have", "stop doing that", "stop doing this",
  "dont do that", "never do that", "dont ever do", "thats wrong", "that is wrong", "youre wrong",
  "je tai dit", "je tai deja dit", "je te lai deja dit", "je te lai dit", "je tavais dit", "je vous ai deja dit",
  "je tai demande de", "je nai pas demande", "je nai jamais demande", "jai pas demande", "pas ce que jai demande",
  "pas ce que je voulais", "pas ce que jai dit", "combien de fois je", "combien de fois dois", "combien de fois faut",
  "pourquoi tu as", "pourquoi as tu", "tu as encore", "tas encore", "tu as oublie", "tas oublie", "tu as casse",
  "tu recommences", "tu naurais pas du", "arrete de", "ne refais plus", "ne refais jamais", "ne fais plus",
  "cest faux", "tu te trompes",
];

const NOTICE = "This prompt reads like a correction of your work. If it is one, deal with it first, then record the " +
  "user's exact words: use the trimwrit roast skill, or run trimwrit log.";

/** The user's own words, with no code and no quoted lines. */
function ownWords(prompt: string): string {
  const unfenced = prompt.split("```").filter((_, index) => index % 2 === 0).join("\n");
  const edges = unfenced.length > 2 * EDGE ? `${unfenced.slice(0, EDGE)}\n${unfenced.slice(-EDGE)}` : unfenced;
  return edges.replace(/^[ \t]*>.*|`[^`\n]*`|"[^"\n]*"|\u201c[^\u201d\n]*\u201d|\u00ab[^\u00bb\n]*\u00bb/gm, ".");
}

/** Words with one space around each. Punctuation stays as a word, so that no phrase spans two clauses. */
function wordsOf(text: string): string {
  const bare = text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f'\u2019]/g, "");
  return ` ${bare.match(/[a-z0-9]+|[.,;:!?]/g)?.join(" ") ?? ""} `;
}

export default function check(event: HookEvent): Result {
  const words = wordsOf(ownWords(event.typedPrompt ?? ""));
  return PHRASES.some((phrase) => words.includes(` ${phrase} `)) ? { context: [{ text: NOTICE, priority: 0 }] } : {};
}
