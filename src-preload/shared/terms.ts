// The domain's plain words, shared by the engines, the command line and the interface.
import * as z from 'zod';
import { AXES, MAX_SCATTERERS, ORIGINS } from './constants.ts';

/** [x0, y0, x1, y1] as 0-based pixel edges: the first pixel alone is [0, 0, 1, 1]. */
export const Box = z.tuple([z.number(), z.number(), z.number(), z.number()]);
export type Box = z.infer<typeof Box>;

export const Point = z.tuple([z.number(), z.number()]);
export type Point = z.infer<typeof Point>;

/** An oriented box: its corners in order around it, as pixel edges. They may reach past the upright box and the image. */
export const Corners = z.tuple([Point, Point, Point, Point]);
export type Corners = z.infer<typeof Corners>;

export const Role = z.enum(['train', 'test']);
export type Role = z.infer<typeof Role>;

export const Scale = z.enum(['amplitude', 'power', 'db']);
export type Scale = z.infer<typeof Scale>;

/**
 * The way in which range grows, and shadows fall, on the pixel grid: a word on an axis, and otherwise degrees clockwise
 * from the image's up. `up` has the radar at the bottom.
 */
export const RangeDirection = z.union([z.enum(AXES), z.number().min(0).lt(360)]);
export type RangeDirection = z.infer<typeof RangeDirection>;

export const Plane = z.enum(['slant', 'ground']);
export type Plane = z.infer<typeof Plane>;

/** How an image was formed. A field that is left out is not known, and is assumed where it is needed. */
export const Geometry = z.object({
  scale: Scale.optional(),
  /** Between columns (x) and between rows (y), in the image plane. */
  spacingM: z.object({ x: z.number().positive(), y: z.number().positive() }).optional(),
  depressionDeg: z.number().gt(0).lt(90).optional(),
  rangeDirection: RangeDirection.optional(),
  plane: Plane.optional(),
});
export type Geometry = z.infer<typeof Geometry>;

export const Origin = z.enum(ORIGINS);
export type Origin = z.infer<typeof Origin>;

/** Where each known field of a geometry came from. A field with no origin is assumed. */
export const Origins = z.partialRecord(Geometry.keyof(), Origin);
export type Origins = z.infer<typeof Origins>;

export const ResolvedGeometry = z.object({ geometry: Geometry, origins: Origins });
export type ResolvedGeometry = z.infer<typeof ResolvedGeometry>;

export { ASSUMED_GEOMETRY, MAX_SCATTERERS } from './constants.ts';

/** What is known of imagery beside what its file says. */
export const ReadOptions = z.object({
  /** What the user says. It fills in what a file leaves unsaid, and overrules what is derived or estimated. */
  geometry: Geometry.optional(),
  /** What the shadows of the whole scene or folder have shown. Null while they are yet to be looked at. */
  estimated: Geometry.nullish(),
  /** A band's name or 1-based number, or `iq` to read the first two bands as one complex image. */
  band: z.string().optional(),
});
export type ReadOptions = z.infer<typeof ReadOptions>;

/** When the folders that are given to an import are themselves classes, and not folders of classes. */
export const ClassFolders = z.enum(['always', 'if-flat']);
export type ClassFolders = z.infer<typeof ClassFolders>;

/** A file that could not be used, and why. */
export const Rejection = z.object({ path: z.string(), reason: z.string() });
export type Rejection = z.infer<typeof Rejection>;

/** A model's answer for one chip. */
export const Answer = z.object({
  /** The class that fits best, even where it fits badly. */
  best: z.string(),
  /** `best`, or null for "unknown". */
  label: z.string().nullable(),
  /** `best`, where the model cannot name the chip but offers that class, as it does a provisional one. `label` is null then. */
  possibly: z.string().nullable(),
  /** Higher means more surely a learned class. Below zero, the answer is "unknown". */
  known: z.number(),
  /** The chance that `best` is right. Only the default method allows for a chip of no learned class. */
  confidence: z.number(),
});
export type Answer = z.infer<typeof Answer>;

/** Any text. Names that look the same are the same. */
export const ClassName = z
  .string()
  .normalize('NFC')
  .trim()
  .min(1, 'A class needs a name.')
  .max(200, 'A class name has at most 200 characters.');

export const SiteName = z
  .string()
  .normalize('NFC')
  .trim()
  .min(1, 'A site needs a name.')
  .max(200, 'A site name has at most 200 characters.');

const inUtc = (text: string): string => new Date(text).toISOString();

/** ISO 8601, given back in UTC. One that names no zone is in UTC, as products' times are. */
export const Time = z
  .string()
  .trim()
  .overwrite((text) =>
    text
      .replace(' ', 'T')
      .replace(/T\d\d:\d\d(?!:)/, '$&:00')
      .replace(/(T[\d:.]+[+-]\d\d)(\d\d)$/, '$1:$2'),
  )
  .pipe(
    z.union(
      [
        z.iso.date().transform(inUtc),
        z.iso
          .datetime({ offset: true, local: true })
          .transform((text) => inUtc(/Z$|[+-]..:..$/.test(text) ? text : `${text}Z`)),
      ],
      'A time is written as 2026-03-04T05:06Z, or as a date alone.',
    ),
  );

/** How one pass fits another. */
export const Registration = z.object({
  /** From where the earlier pass puts a thing to where the later one does, in metres east and north. */
  offset: Point,
  by: z.enum(['both', 'ground', 'targets', 'nothing']),
  /** Another offset fits nearly as well, or there was little to go by. */
  doubtful: z.boolean(),
});
export type Registration = z.infer<typeof Registration>;

export const Settings = z.record(z.string(), z.union([z.number(), z.boolean(), z.string()]));
export type Settings = z.infer<typeof Settings>;

export const Remap = z.enum(['quarter-power', 'density', 'brighter', 'darker', 'high-contrast', 'log', 'linear']);
export type Remap = z.infer<typeof Remap>;

/** Grey runs from `black` to `white`, both amplitudes, evenly in amplitude to the `exponent`, or in dB where that is 0. */
export const Stretch = z.object({ black: z.number(), white: z.number(), exponent: z.number() });
export type Stretch = z.infer<typeof Stretch>;

export const DetectionSettings = z
  .object({
    /** Each step up lowers the contrast that the CFAR needs by about 1 dB, and a learned detector's threshold alike. */
    sensitivity: z.number().min(0).max(10).default(5),
    /** Limits on the longer side of an object's box. One in metres comes first, and `sizeLimitsPx` has the defaults. */
    minSizePx: z.number().min(1).optional(),
    maxSizePx: z.number().min(1).optional(),
    minSizeM: z.number().positive().optional(),
    maxSizeM: z.number().positive().optional(),
    /** In place of a learned detector's own threshold. */
    minScore: z.number().min(0).max(1).optional(),
    /** Search with the CFAR, even if the model has a learned detector. */
    cfar: z.boolean().optional(),
  })
  .refine(
    ({ minSizePx = 0, maxSizePx = Infinity, minSizeM = 0, maxSizeM = Infinity }) =>
      minSizePx <= maxSizePx && minSizeM <= maxSizeM,
    'The least size is greater than the greatest size.',
  );
export type DetectionSettings = z.infer<typeof DetectionSettings>;

/** An oriented box on the ground. */
export const Extent = z.object({
  lengthM: z.number(),
  widthM: z.number(),
  /** Of its length, from 0 to 180 clockwise from north, or from the image's up where that has no position. */
  headingDeg: z.number(),
});
export type Extent = z.infer<typeof Extent>;

/** What a detector has found. It has a position where its scene has one, and an answer from a model. */
export const Detection = z.object({
  box: Box,
  /** Along its own axes. The upright box is fitted apart, and is tighter than the one about these. */
  corners: Corners,
  /** From 0 to 1: higher is more surely a target. */
  score: z.number(),
  /** From the CFAR: how far it stands above the variation of the clutter around it, in dB. */
  strength: z.number().optional(),
  /** Where the spacing is known. */
  ...Extent.partial().shape,
  lon: z.number().optional(),
  lat: z.number().optional(),
  answer: Answer.optional(),
});
export type Detection = z.infer<typeof Detection>;

/** A scattering centre, or a bright point, which has only a position and an amplitude. */
export const Scatterer = z.object({
  /** In pixels, where (0, 0) is the first pixel's centre. */
  x: z.number(),
  y: z.number(),
  /** The peak of its own image, in the units of the chip. */
  amplitude: z.number(),
  /** The size of the model's complex A, whose angle is `phaseDeg`. A line spreads it along its length. */
  coefficient: z.number(),
  phaseDeg: z.number().nullable(),
  /** 0 for a point. */
  lengthM: z.number(),
  /** How far a line is turned clockwise from cross-range: the aspect at which it flashes. */
  orientationDeg: z.number().nullable(),
  /** A line's two ends, as [x0, y0, x1, y1]. */
  ends: z.tuple([z.number(), z.number(), z.number(), z.number()]).nullable(),
  /** A point's aspect dependence γ, in seconds. */
  gammaS: z.number().nullable(),
  /** The frequency dependence, where bandwidth and signal are enough to tell it. */
  alpha: z.number().nullable(),
  /** False for one that was fitted only to make up a count, and that speckle could have given. */
  aboveClutter: z.boolean(),
});
export type Scatterer = z.infer<typeof Scatterer>;

export const ScattererCount = z.int().min(1).max(MAX_SCATTERERS);

/** What scatters in a chip. Only complex data gives attributed scattering centres (`asc`). */
export const Scattering = z.object({
  kind: z.enum(['asc', 'bright-points']),
  /** The share of the energy in the central 64 × 64 pixels that the centres account for. */
  explained: z.number(),
  /** The share of that energy that bare ground would give. No centre is meant to explain it. */
  clutterShare: z.number(),
  /** Strongest first. */
  centres: z.array(Scatterer),
  /** What the file and the user left unsaid, in words. */
  assumed: z.array(z.string()),
});
export type Scattering = z.infer<typeof Scattering>;

/** `csv` and `geojson` make one file. The others make a folder, with the images in it. */
export const LabelFormat = z.enum(['folders', 'voc', 'coco', 'yolo', 'yolo-obb', 'dota', 'csv', 'geojson']);
export type LabelFormat = z.infer<typeof LabelFormat>;

/** A network's training so far. Each point holds the means over the steps since the one before. */
export const TrainingCurves = z.object({
  steps: z.int(),
  points: z.array(z.object({ step: z.int(), loss: z.number(), accuracy: z.number() })),
});
export type TrainingCurves = z.infer<typeof TrainingCurves>;

/** The whole review as a page, or the version's confusion matrix as a table or as a picture. */
export const ReportFormat = z.enum(['html', 'csv', 'svg']);
export type ReportFormat = z.infer<typeof ReportFormat>;
