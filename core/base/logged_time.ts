const YEAR_FIRST =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?$/i;
const MONTH_NAME = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b/i;
const ZONE = /\b(?:UTC?|GMT|[ECMP][SD]T)\b|\dZ$|:\d\d ?[+-]\d\d:?\d\d/i;
const LONGEST = 80;

/** As seconds these are the years 1973 to 5138, and a thousand times as much is the same years in milliseconds. */
const EPOCH = { least: 1e8, most: 1e11 };

function fromEpoch(value: number): number | null {
  const seconds = value >= EPOCH.most ? value / 1000 : value;
  return seconds >= EPOCH.least && seconds < EPOCH.most ? Math.round(seconds * 1000) : null;
}

function fromParts(parts: RegExpExecArray): number | null {
  const part = (index: number): number => Number(parts[index] ?? 0);
  const midnight = new Date(Date.UTC(part(1), part(2) - 1, part(3)));
  if (midnight.getUTCMonth() !== part(2) - 1 || part(4) > 24 || part(5) > 59 || part(6) > 60) return null;
  const east = (parts[8] === "-" ? -1 : 1) * (part(9) * 60 + part(10));
  const seconds = (part(4) * 60 + part(5) - east) * 60 + part(6) + Number(`0.${parts[7] ?? 0}`);
  return midnight.getTime() + Math.round(seconds * 1000);
}

/**
 * A logged time in milliseconds: year first, with the month's name, or an epoch number. With no offset it is UTC.
 * Null for anything else, such as `01/02/2026`, which is two different days.
 */
export function parseTime(value: unknown): number | null {
  if (typeof value === "number") return fromEpoch(value);
  if (typeof value !== "string" || value.length > LONGEST) return null;
  const text = value.trim();
  const parts = YEAR_FIRST.exec(text);
  if (parts) return fromParts(parts);
  if (/^\d+(?:\.\d+)?$/.test(text)) return fromEpoch(Number(text));
  if (!MONTH_NAME.test(text) || !/\b\d{4}\b/.test(text)) return null;
  return Date.parse(ZONE.test(text) ? text : `${text} UTC`) || null;
}
