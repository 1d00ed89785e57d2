const Z_95 = 1.959964;

/** Wilson's 95% interval, which stays honest for few trials and near 100%. */
export function wilson(value: number, trials: number): { low: number; high: number } {
  const weight = Z_95 ** 2 / trials;
  const centre = (value + weight / 2) / (1 + weight);
  const radius = Math.sqrt(weight * value * (1 - value) + weight ** 2 / 4) / (1 + weight);
  return { low: value === 0 ? 0 : centre - radius, high: value === 1 ? 1 : centre + radius };
}
