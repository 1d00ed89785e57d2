import { oc } from '@orpc/contract';
import * as z from 'zod';
import { Box, Rejection } from '../shared/terms.ts';
import { GreyImage } from './chips.ts';

/** What a row of the list needs from its scene's file. */
export const TargetView = z.object({
  thumbnail: GreyImage,
  position: z.object({ lon: z.number(), lat: z.number() }).optional(),
});
export type TargetView = z.infer<typeof TargetView>;

export const TargetExportRequest = z.object({
  /** Its extension gives the format. */
  path: z.string(),
  sceneIds: z.array(z.int()),
  /** Just these targets, in this order. Otherwise all in those scenes but the dismissed. */
  ids: z.array(z.int()).optional(),
  /** How they were chosen, where that was not all of them, so that no reader takes a part for the whole. */
  selection: z.string().optional(),
  title: z.string().optional(),
  summary: z.string().optional(),
  analyst: z.string().optional(),
});
export type TargetExportRequest = z.infer<typeof TargetExportRequest>;

export const TargetExportResult = z.object({
  targets: z.int(),
  /** How many of them have no position on the Earth. */
  unlocated: z.int(),
  /** Scenes that could not be read. Their targets are listed all the same, with no position or picture. */
  rejected: z.array(Rejection),
});
export type TargetExportResult = z.infer<typeof TargetExportResult>;

export const targetList = {
  views: oc.input(z.object({ sceneId: z.int(), boxes: z.array(Box) })).output(z.array(TargetView)),
  export: oc.input(TargetExportRequest).output(TargetExportResult),
};
