/** Union-find over 0 to count − 1. A set is named by its lowest member. */
export class DisjointSets {
  readonly #parents: Int32Array;

  constructor(count: number) {
    this.#parents = Int32Array.from({ length: count }, (_, member) => member);
  }

  find(member: number): number {
    const parents = this.#parents;
    while (parents[member] !== member) member = parents[member] = parents[parents[member]];
    return member;
  }

  /** Returns the name of the joined set. */
  join(one: number, other: number): number {
    const [a, b] = [this.find(one), this.find(other)];
    return (this.#parents[Math.max(a, b)] = Math.min(a, b));
  }
}
