import { wordSet } from "../../base/prose/words.ts";

/** The client's own commands and bundled skills, with their aliases. A test holds it against what `claude -p` lists. */
const BUILT_IN = wordSet(`
  agents auto-mode-setup autocompact batch checkup claude-api clear code-review color compact config context cost
  dataviz debug deep-research doctor effort fast fewer-permission-prompts focus goal heapdump init insights list-agents
  loop mcp model name new output-style peers plugin-authoring proactive recap reload-plugins reload-skills rename reset
  review run run-skill-generator security-review settings simplify stats team-onboarding update-config usage verify
  workflow-authoring workflow-launch-exec

  add-dir allowed-tools branch btw bug checkpoint chrome continue copy desktop diff exit export feedback fork help hooks
  ide install-github-app install-slack-app keybindings login logout memory mobile permissions plan plugin plugins
  privacy-settings quit release-notes remote-control resume rewind sandbox schedule skills status statusline tasks
  teleport terminal-setup theme upgrade voice
`);

/** Whether `/name` is the client's. The second group of names is offered only in a terminal. */
export function isBuiltInCommand(name: string): boolean {
  return BUILT_IN.has(name.toLowerCase());
}
