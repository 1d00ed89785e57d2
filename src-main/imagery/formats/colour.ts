import { bandsNamed, type ReadChannels, type StoredImage } from './stored-image.ts';

/** ITU-R BT.601, in thousandths so that equal channels give exactly their own value. */
export const greyLevel = (red: number, green: number, blue: number): number =>
  Math.round((299 * red + 587 * green + 114 * blue) / 1000);

/** Offers the first three channels as grey, which is what a SAR picture saved in colour holds, and one by one. */
export function colourBands(read: ReadChannels): Pick<StoredImage, 'bands' | 'defaultBand' | 'read'> {
  const GREY = 3;
  return {
    bands: bandsNamed(['red', 'green', 'blue', 'grey']),
    defaultBand: 'grey',
    async read(channels, region, step) {
      if (channels[0] !== GREY) return read(channels, region, step);
      const [red, green, blue] = await read([0, 1, 2], region, step);
      for (let i = 0; i < red.length; i++) {
        if (red[i] !== green[i] || red[i] !== blue[i]) red[i] = greyLevel(red[i], green[i], blue[i]);
      }
      return [red];
    },
  };
}
