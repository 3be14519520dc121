import type { Check } from "./check.ts";
import { duplicateRules } from "./duplicates.ts";
import { enforcedRules } from "./enforced.ts";
import { conflictMarkers, runState } from "./foreign.ts";
import { faultyHooks } from "./hooks.ts";
import { deadImports } from "./imports.ts";
import { comparedWithLinters } from "./linters/compare.ts";
import { ignoredScopes, neverLoaded } from "./loading.ts";
import { missingPaths } from "./paths.ts";
import { deadPermissions } from "./permissions.ts";
import { missingScripts } from "./scripts.ts";
import { vagueRules } from "./vague.ts";

export const CHECKS: readonly Check[] = [
  deadImports,
  neverLoaded,
  ignoredScopes,
  missingPaths,
  missingScripts,
  duplicateRules,
  runState,
  conflictMarkers,
  vagueRules,
  enforcedRules,
  comparedWithLinters,
  faultyHooks,
  deadPermissions,
];
