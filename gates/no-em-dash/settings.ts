import { type ConfigOf, setting } from "../kit/settings.ts";

function fault(codepoints: number[]): string | null {
  if (codepoints.length === 0) return "must not be empty";
  return codepoints.every((point) => point >= 0 && point <= 0x10ffff) ? null : "must hold numbers from 0 to 1114111";
}

export const SETTINGS = {
  codepoints: setting("integers", [8212, 8211, 8210, 8213], "The characters to refuse, in place of the four dashes", {
    guarded: true,
    fault,
  }),
};

export type Config = ConfigOf<typeof SETTINGS>;
