// How figures are written, alike on screen, in reports and on the command line.

/** Intl.NumberFormat takes 20 ms to load, which a short command cannot spare. */
export const count = (value: number): string => String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');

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

/** A stored time to the minute, for text that may be read in another time zone. */
export const utcMinute = (iso: string): string => `${iso.slice(0, 16).replace('T', ' ')} UTC`;
