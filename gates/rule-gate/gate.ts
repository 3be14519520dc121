import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, GUARDED, REASON_SUFFIX, setting } from "../kit/settings.ts";

const VENDORS = "LinkedIn X Twitter Google GitHub Vercel Stripe Anthropic OpenAI Meta TikTok Instagram YouTube " +
  "Cloudflare Apple Microsoft Slack AWS";

const SETTINGS = {
  phrase_patterns_extra: setting("verbose patterns", [], "More ways of announcing a rule"),
  vendor_names: setting("texts", VENDORS.split(" "), "Third parties, whose rules need no enforcer", GUARDED),
  vendor_names_extra: setting("texts", [], "More third parties", GUARDED),
  enforcer_path_prefixes: setting(
    "texts",
    [".claude", ".github", "hooks", "plugins", "scripts", "tests"],
    "Folders whose files count as enforcers",
    { ...GUARDED, fault: (prefixes) => prefixes.length === 0 ? "must not be empty" : null, limits: { minItems: 1 } },
  ),
  reason_suffix: REASON_SUFFIX,
};

export type Config = ConfigOf<typeof SETTINGS>;

const gate: Gate = {
  name: "rule-gate",
  summary: "Refuses an answer that announces a standing rule and names nothing that enforces it",
  events: { stop: [] },
  settings: SETTINGS,
  readsDisk: true,
  load: () => import("./check.ts"),
};

export default gate;
