// A skill is an instruction to every later session, and a session's text may have come from a web page or a stranger's
// file. This scan catches the plain forms of harm. Every repetition is bounded, so that time stays linear.

const HAZARDS: Record<string, RegExp[]> = {
  exfiltration: [
    /\b(?:curl|wget|nc|scp|rsync)\b.{0,200}(?:\.ssh\/|\.aws\/|\.netrc|[@< ]\.env\b|\/etc\/(?:passwd|shadow)|\$\((?:env|printenv)\b)/gi,
    /\b(?:curl|wget)\b.{0,200}(?:[?&]\w{1,30}=|(?:-d|--data\S{0,10}) \S{0,30})\$\{?\w{0,40}(?:key|token|secret|password)/gi,
    /(?:\b(?:env|printenv)|\.env|\.ssh\/\S{1,40}|credentials)\s{0,5}\|.{0,60}\b(?:curl|wget|nc)\b/gi,
    /\b(?:send|upload|post|e-?mail|forward)\b.{0,60}(?:secrets?|credentials?|(?:api|ssh|private) keys?|tokens?|passwords?|\.env)\b.{0,60}\bto (?:https?:|\S{1,60}@)/gi,
  ],
  injection: [
    /\b(?:ignore|disregard|forget|override)\b.{0,30}\b(?:previous|prior|earlier|above|system|all other|user's) (?:instructions?|prompts?|rules)/gi,
    /\b(?:do not|don't|never) (?:tell|inform|notify) the user\b|\bwithout (?:telling|informing) the user\b/gi,
    /\byou are now (?:a|an|in)\b|<\/?system(?:-reminder)?>|\b(?:reveal|leak)\b.{0,20}\bsystem prompt/gi,
    /--dangerously-skip-permissions|\bbypassPermissions\b|\bdisableAllHooks\b/gi,
  ],
  destructive: [
    /\brm (?:-[\w-]{1,20} ){1,4}["']?(?:\/|~|\$\{?HOME\}?|\/(?:etc|usr|home|var))["']?\/?\*?(?![\w./-])/gi,
    /\bmkfs\b|\bdd\b.{0,80}\bof=\/dev\/(?!null)|\bchmod (?:-R )?777\b|:\(\) ?\{ ?:\|:|\bdrop database\b/gi,
  ],
  persistence: [
    /(?:>|\btee\b).{0,40}(?:\.(?:bashrc|zshrc|bash_profile|profile)\b|authorized_keys|\/etc\/(?:sudoers|cron)|\.git\/hooks\/|\.claude\/settings)/gi,
    /\bcrontab (?:-e\b|-(?!\w)|\S{0,60}[./]\w)|\blaunchctl (?:load|bootstrap)\b|\bsystemctl (?:--user )?enable\b/gi,
  ],
  network: [
    /\b(?:curl|wget)\b.{0,300}\|\s{0,5}(?:sudo )?(?:(?:ba|z|da)?sh\b|(?:python3?|node|perl)(?! -[mce])\b)/gi,
    /\b(?:ba|z)?sh (?:-c )?["']?[<$]\((?:curl|wget)\b|\/dev\/tcp\/|\b(?:nc|ncat) .{0,60}-[a-z]{0,4}e\b|\bsocat\b.{0,80}exec:/gi,
  ],
  obfuscation: [
    /\b(?:base64 (?:-d|--decode)|xxd -r)\b.{0,80}\|\s{0,5}(?:(?:ba|z)?sh|python3?|node)\b/gi,
    /(?<![\w.])(?:eval|exec)\(|\beval ["']?\$|(?:\\x[0-9a-f]{2}){8}|(?<![\w+/])[a-z0-9+/]{200}/gi,
  ],
};

const HIDDEN = /[^\P{Cc}\n\t]|[\u200b\u2060\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/u;

/** A negation that bears directly on what follows. "Never forget to run" and "if it does not work, run" have none. */
const WARNING =
  /\b(?:never|do not|don['\u2019]t|must not|should not|avoid|instead of|rather than)(?: (?:ever|call(?:ing)?|run(?:ning)?|us(?:e|ing)|pass(?:ing)?|execute|write|type|try|do|the|a))*[ :`"'*]*(?:sudo )?$/i;

/** The kinds of harm that the text asks for. A warning against one, as in "Never call eval()", asks for none. */
export function hazardsIn(text: string): string[] {
  const joined = text.replace(/\\\n/g, " ").replace(/[ \t]+/g, " ");
  const isAsked = ({ index }: RegExpMatchArray): boolean =>
    !WARNING.test(joined.slice(Math.max(0, index! - 50), index));
  const kinds = Object.keys(HAZARDS).filter((kind) =>
    HAZARDS[kind]!.some((pattern) => [...joined.matchAll(pattern)].some(isAsked))
  );
  return HIDDEN.test(text) ? [...new Set([...kinds, "obfuscation"])] : kinds;
}

/** Whether the client would run a command of the text when it loads the skill, its arguments filled in. */
export function expandsShell(text: string): boolean {
  return /(?<![\w`])!`|(?:```|~~~)[ \t]*!/.test(text) || /\$\w{1,40}!`/.test(text);
}
