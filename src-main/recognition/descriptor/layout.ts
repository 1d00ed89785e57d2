// What a descriptor holds. Stored classes depend on it, so any change needs a new revision of the method.

/** Of the wavelets: octaves, and directions in half a turn. */
export const SCALES = 4;
export const ANGLES = 8;

/** Responses are averaged under Gaussians of these widths, in pixels. */
export const WINDOW_SIGMAS = [8, 16, 32];

export const QUANTILES = [0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.96, 0.99, 1];

/** The optional features come first: the log of the ground's amplitude, and of the box's length and width. */
export const LEVEL = 0;
export const OPTIONAL_FEATURES = 3;

/** Those, 27 quantiles, 55 wavelet features under each window, and a thumbnail of 32. */
export const DESCRIPTOR_LENGTH = 227;
