import type { Scale } from '../../../src-preload/shared/terms.ts';
import type { StoredImage } from '../formats/stored-image.ts';

/** Names an image's only band, usually by its polarisation. */
export const withBandName = (image: StoredImage, name?: string): StoredImage =>
  name && image.bands.length === 1 ? { ...image, bands: [{ ...image.bands[0], name }] } : image;

/**
 * Vendors deliver amplitudes as unsigned integers. Their metadata survives GDAL's tools, so it says nothing of the floats
 * that a user has made from those.
 */
export const vendorScale = ({ signed }: StoredImage): Scale | undefined => (signed ? undefined : 'amplitude');
