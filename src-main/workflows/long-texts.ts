// Files of many rows, written out between the window's turns.
import { csvOf, type Field } from '../csv.ts';
import { collectionText, featureText, type Feature } from '../imagery/annotations/geojson.ts';
import { mapBatchesInTurns, mapInTurns } from './turns.ts';

export async function csvInTurns<Item>(
  columns: string[],
  items: Item[],
  rowOf: (item: Item) => Record<string, Field>,
): Promise<string> {
  const parts = await mapBatchesInTurns(items, (batch) => csvOf(columns, batch.map(rowOf), false));
  return csvOf(columns, []) + parts.join('');
}

export const geoJsonInTurns = async <Item>(items: Item[], featureOf: (item: Item) => Feature): Promise<string> =>
  collectionText(await mapInTurns(items, (item) => featureText(featureOf(item))));
