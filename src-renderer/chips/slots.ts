/** Keys for a changing set of chips. A chip that arrives takes the key, and so the elements, of one that has left. */
export class Slots {
  #held = new Map<number, number>();
  #next = 0;

  assign(ids: number[]): number[] {
    const staying = new Set(ids);
    const free = [...this.#held].flatMap(([id, slot]) => (staying.has(id) ? [] : slot));
    const slots = ids.map((id) => this.#held.get(id) ?? free.shift() ?? this.#next++);
    this.#held = new Map(ids.map((id, index) => [id, slots[index]]));
    return slots;
  }
}
