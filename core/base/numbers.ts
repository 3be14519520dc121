/** `?` for what was not measured. */
export function twoPlaces(value: number | null): string {
  return value === null ? "?" : value.toFixed(2);
}

export function signed(value: number | null): string {
  const text = twoPlaces(value);
  return value === null || text.startsWith("-") ? text : `+${text}`;
}

/** Rounded down to three decimals, so that a chance just under a line never reads as on it. */
export function chance(value: number): string {
  return (Math.floor(value * 1000 + 1e-9) / 1000).toFixed(3);
}

export function dollars(value: number): string {
  return `$${value.toFixed(value > 0 && value < 0.1 ? 4 : 2)}`;
}

/** A whole percentage, rounded up so that a bound stays a bound. */
export function percentUp(value: number): string {
  return `${Math.ceil(value * 100 - 1e-9)}%`;
}

/** The digits of a short id: at least four. */
export function idDigits(value: number | bigint): string {
  return String(value).padStart(4, "0");
}

export function rounded(value: number, places: number): number {
  return Number(value.toFixed(places));
}
