import { Refusal } from "../core/base/errors.ts";
import { didYouMean } from "../core/base/nearest.ts";
import bareIdGate from "./bare-id-gate/gate.ts";
import capture from "./capture/gate.ts";
import checkGate from "./check-gate/gate.ts";
import claimGate from "./claim-gate/gate.ts";
import context from "./context/gate.ts";
import correctionNotice from "./correction-notice/gate.ts";
import credentialGuard from "./credential-guard/gate.ts";
import egressGuard from "./egress-guard/gate.ts";
import explicitSubagentModel from "./explicit-subagent-model/gate.ts";
import handbackGate from "./handback-gate/gate.ts";
import irreversibleGuard from "./irreversible-guard/gate.ts";
import type { Gate } from "./kit/gate.ts";
import loopBreaker from "./loop-breaker/gate.ts";
import mainCheckoutGuard from "./main-checkout-guard/gate.ts";
import noEmDash from "./no-em-dash/gate.ts";
import noThirdPartyPr from "./no-third-party-pr/gate.ts";
import promiseGate from "./promise-gate/gate.ts";
import resumeOnApiError from "./resume-on-api-error/gate.ts";
import reviewGate from "./review-gate/gate.ts";
import ruleGate from "./rule-gate/gate.ts";
import ruleGuard from "./rule-guard/gate.ts";
import skillKeeper from "./skill-keeper/gate.ts";
import workGate from "./work-gate/gate.ts";
import worktreeKit from "./worktree-kit/gate.ts";

/** Every gate, in the order that their reasons are joined. */
export const GATES: readonly Gate[] = [
  noEmDash,
  explicitSubagentModel,
  resumeOnApiError,
  mainCheckoutGuard,
  worktreeKit,
  claimGate,
  promiseGate,
  ruleGate,
  handbackGate,
  bareIdGate,
  noThirdPartyPr,
  correctionNotice,
  context,
  ruleGuard,
  capture,
  reviewGate,
  checkGate,
  workGate,
  credentialGuard,
  irreversibleGuard,
  egressGuard,
  loopBreaker,
  skillKeeper,
];

export const RECOMMENDED: readonly string[] = GATES.filter(({ recommended }) => recommended).map(({ name }) => name);

export function findGate(name: string): Gate {
  const gate = GATES.find((gate) => gate.name === name);
  if (gate) return gate;
  const nearest = didYouMean(name, GATES.map((gate) => gate.name));
  throw new Refusal(`there is no gate "${name}".${nearest} trimwrit gate --list shows them.`);
}
