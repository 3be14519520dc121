/** Polls until `probe` gives a truthy value, and returns it. For work that a detached process does. */
export async function until<T>(probe: () => T | Promise<T>): Promise<T> {
  for (const end = Date.now() + 60_000; Date.now() < end; await new Promise((wake) => setTimeout(wake, 50))) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`still waiting after a minute for ${probe}`);
}
