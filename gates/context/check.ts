import { statOf } from "../../core/store/paths.ts";
import { privateRoot } from "../../core/store/private_root.ts";
import type { Check } from "../kit/gate.ts";
import type { Config } from "./settings.ts";

const check: Check<Config> = async (event, context) => {
  switch (event.name) {
    case "SessionStart":
      return statOf(privateRoot().ledger) ? (await import("./session_start.ts")).sessionStart(context) : {};
    default:
      return {};
  }
};

export default check;
