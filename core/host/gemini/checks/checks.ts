import type { HostChecks } from "../../harness/faults.ts";
import { unsupported } from "../../unsupported.ts";

export const { loadingFaults, reviewSettings } = unsupported<HostChecks>("check the files of Gemini CLI");
