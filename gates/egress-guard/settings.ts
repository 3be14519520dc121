import { type ConfigOf, GUARDED, setting } from "../kit/settings.ts";

export const SETTINGS = {
  allow_hosts: setting("texts", [], "Hosts that data may go to besides this machine, such as *.example.com", GUARDED),
};

export type Config = ConfigOf<typeof SETTINGS>;
