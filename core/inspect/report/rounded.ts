/** Rounds as 0.x did: an exact tie goes to the even digit. */
export function rounded(value: number, places: number): number {
  // Only these ties are held exactly by a float.
  if (Math.abs(value * 2 ** (places + 1)) % 2 !== 1) return Number(value.toFixed(places));
  return 2 * Math.round(value * 10 ** places / 2) / 10 ** places;
}
