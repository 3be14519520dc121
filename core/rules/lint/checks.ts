import { missingAgents } from "./stale/agents.ts";
import type { Check, Kind } from "./check.ts";
import { contradictions } from "./wording/contradictions.ts";
import { staleCounts } from "./stale/counts.ts";
import { duplicateRules } from "./wording/duplicates.ts";
import { enforcedRules } from "./wording/enforced.ts";
import { conflictMarkers, runState } from "./wording/foreign.ts";
import { deadImports } from "./stale/imports.ts";
import { comparedWithLinters } from "./linters/compare.ts";
import { missingNames } from "./stale/names.ts";
import { missingPaths } from "./stale/paths.ts";
import { brokenPairs, lostPins } from "./wording/ledger.ts";
import { missingScripts } from "./stale/scripts.ts";
import { vagueRules } from "./wording/vague.ts";
import { staleVersions } from "./stale/versions.ts";
import { loadingFaults, settingsFaults } from "./host.ts";
import { driftedCopies } from "./wording/drift.ts";

/** These ask only whether words are true, wherever they stand. So they also read what `trim` has moved. */
export const FACT_CHECKS: readonly Check[] = [
  missingPaths,
  missingScripts,
  missingNames,
  missingAgents,
  staleVersions,
  staleCounts,
  comparedWithLinters,
];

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
