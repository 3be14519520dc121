/** 53 bits, never 0. Among a million ids, the chance that any two share one is about 1 in 18,000. */
function fingerprint(id: string): number {
  let [high, low] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < id.length; index++) {
    const unit = id.charCodeAt(index);
    high = Math.imul(high ^ unit, 0x85ebca6b);
    high ^= high >>> 13;
    low = Math.imul(low ^ unit, 0xc2b2ae35);
    low ^= low >>> 16;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}

/** A map from ids to whole numbers that keeps no text: 25 MB for a million, where a `Map` takes over 100. */
export class IdTable {
  #keys = new Float64Array(256);
  #values = new Uint32Array(256);
  #size = 0;

  get(id: string): number | undefined {
    const slot = this.#slotOf(fingerprint(id));
    return this.#keys[slot] === 0 ? undefined : this.#values[slot];
  }

  /** Returns whether the id is new. */
  set(id: string, value: number = 0): boolean {
    const key = fingerprint(id);
    const slot = this.#slotOf(key);
    const isNew = this.#keys[slot] === 0;
    this.#keys[slot] = key;
    this.#values[slot] = value;
    if (isNew && ++this.#size > this.#keys.length * 0.75) this.#grow();
    return isNew;
  }

  #slotOf(key: number): number {
    const mask = this.#keys.length - 1;
    let slot = key & mask;
    while (this.#keys[slot] !== 0 && this.#keys[slot] !== key) slot = (slot + 1) & mask;
    return slot;
  }

  #grow(): void {
    const [keys, values] = [this.#keys, this.#values];
    this.#keys = new Float64Array(keys.length * 2);
    this.#values = new Uint32Array(keys.length * 2);
    keys.forEach((key, old) => {
      if (key === 0) return;
      const slot = this.#slotOf(key);
      this.#keys[slot] = key;
      this.#values[slot] = values[old]!;
    });
    // Left to the collector, the outgrown arrays would double the peak.
    for (const { buffer } of [keys, values]) buffer.transfer(0);
  }
}
