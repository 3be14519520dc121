import * as v from "valibot";

const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

export const ARM_COUNTS = v.object({ with: Count, without: Count });
export const ARM_TEXTS = v.object({ with: v.string(), without: v.string() });
