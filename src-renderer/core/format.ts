const whole = new Intl.NumberFormat('en');
const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const count = (value: number): string => whole.format(value);

/** "1 chip", "2,747 chips". */
export const counted = (value: number, one: string, many = `${one}s`): string =>
  `${count(value)} ${value === 1 ? one : many}`;

/** A share short of all is never rounded up to 100%. */
export function percent(share: number, digits = 1): string {
  const highest = share < 1 ? 100 - 10 ** -digits : 100;
  return `${Math.min(share * 100, highest).toFixed(digits)}%`;
}

export const signed = (value: number, digits = 0): string =>
  `${value < 0 ? '−' : '+'}${Math.abs(value).toFixed(digits)}`;

export const when = (iso: string): string => dateAndTime.format(new Date(iso));

export const fileName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;
