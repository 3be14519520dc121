import { missingAgents } from "./agents.ts";
import type { Check } from "./check.ts";
import { contradictions } from "./contradictions.ts";
import { staleCounts } from "./counts.ts";
import { duplicateRules } from "./duplicates.ts";
import { enforcedRules } from "./enforced.ts";
import { conflictMarkers, runState } from "./foreign.ts";
import { faultyHooks } from "./hooks.ts";
import { deadImports } from "./imports.ts";
import { comparedWithLinters } from "./linters/compare.ts";
import { ignoredScopes, neverLoaded } from "./loading.ts";
import { missingNames } from "./names.ts";
import { missingPaths } from "./paths.ts";
import { deadPermissions } from "./permissions.ts";
import { brokenPairs, lostPins } from "./protected.ts";
import { missingScripts } from "./scripts.ts";
import { vagueRules } from "./vague.ts";
import { staleVersions } from "./versions.ts";

export const CHECKS: readonly Check[] = [
  deadImports,
  neverLoaded,
  ignoredScopes,
  missingPaths,
  missingScripts,
  missingNames,
  missingAgents,
  staleVersions,
  staleCounts,
  duplicateRules,
  contradictions,
  runState,
  conflictMarkers,
  brokenPairs,
  lostPins,
  vagueRules,
  enforcedRules,
  comparedWithLinters,
  faultyHooks,
  deadPermissions,
];
