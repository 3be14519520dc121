export const DAY_MS = 24 * 60 * 60 * 1000;

function two(value: number): string {
  return String(value).padStart(2, "0");
}

/** `2026-03-01`, in the local zone. */
export function localDate(time: Date = new Date()): string {
  return `${time.getFullYear()}-${two(time.getMonth() + 1)}-${two(time.getDate())}`;
}

/** `2026-03-01T09:30:00-0500`: the ledger's form. */
export function localStamp(time: Date = new Date()): string {
  const east = -time.getTimezoneOffset();
  const zone = `${east < 0 ? "-" : "+"}${two(Math.floor(Math.abs(east) / 60))}${two(Math.abs(east) % 60)}`;
  return `${localDate(time)}T${two(time.getHours())}:${two(time.getMinutes())}:${two(time.getSeconds())}${zone}`;
}

/** `2026-03-01T14:30:00Z`: the form of history and evidence. */
export function utcStamp(time: Date = new Date()): string {
  return time.toISOString().replace(/\.\d+Z$/, "Z");
}
