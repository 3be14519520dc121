import type { Check, Kind } from "./check.ts";
import { loadingFaults, settingsFaults } from "./host.ts";
import { comparedWithLinters } from "./linters/compare.ts";
import { missingAgents } from "./stale/agents.ts";
import { staleCounts } from "./stale/counts.ts";
import { deadImports } from "./stale/imports.ts";
import { missingNames } from "./stale/names.ts";
import { missingPaths } from "./stale/paths.ts";
import { missingScripts } from "./stale/scripts.ts";
import { staleVersions } from "./stale/versions.ts";
import { contradictions } from "./wording/contradictions.ts";
import { driftedCopies } from "./wording/drift.ts";
import { duplicateRules } from "./wording/duplicates.ts";
import { enforcedRules } from "./wording/enforced.ts";
import { conflictMarkers, runState } from "./wording/foreign.ts";
import { brokenPairs, lostPins } from "./wording/ledger.ts";
import { vagueRules } from "./wording/vague.ts";

/** Findings on one line come in this order. */
export const CHECKS: readonly Check[] = [
  deadImports,
  loadingFaults,
  missingPaths,
  missingScripts,
  missingNames,
  missingAgents,
  staleVersions,
  staleCounts,
  duplicateRules,
  driftedCopies,
  contradictions,
  runState,
  conflictMarkers,
  brokenPairs,
  lostPins,
  vagueRules,
  enforcedRules,
  comparedWithLinters,
  settingsFaults,
];

/** Every kind of finding, by its name. */
export const FINDING_KINDS: Readonly<Record<string, Kind>> = Object.fromEntries(
  CHECKS.flatMap(({ kinds }) => Object.entries(kinds)),
);
