/** A shorter start takes no room worth saving. */
const LEAST_SHARED = 4;

/** How much of each name's start another name has too. A number is never split, so Boeing737 shares "Boeing". */
export function sharedStartsOf(names: string[]): Map<string, number> {
  const sorted = names.toSorted();
  const common = (name: string, other = ''): number => {
    let length = 0;
    for (const letter of name) {
      if (!other.startsWith(letter, length)) break;
      length += letter.length;
    }
    return length;
  };
  return new Map(
    sorted.map((name, index) => {
      const longest = Math.max(common(name, sorted[index - 1]), common(name, sorted[index + 1]));
      const { length } = name.slice(0, longest).replace(/\d+$/, '');
      return [name, length >= LEAST_SHARED && length < name.length ? length : 0];
    }),
  );
}
