import { type ConfigOf, GUARDED, setting } from "../kit/settings.ts";

const GITHUB = ["github.com", "www.github.com", "api.github.com", "ssh.github.com"];

export const SETTINGS = {
  owners: setting("texts", [], "Your logins and organisations. Empty means the users that gh is logged in as", GUARDED),
  hosts: setting("texts", GITHUB, "The hosts on which those owners count", GUARDED),
  note: setting("text", "", "Added to each refusal, before the advice"),
  reason_extra: setting("text", "", "Added to the end of each refusal"),
  exemption_command: setting("argv", [], "A program that may let one literal `gh pr create` through", GUARDED),
};

export type Config = ConfigOf<typeof SETTINGS>;
