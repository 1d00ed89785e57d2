import { Element } from '../xml.ts';
import { type Directory, textIn } from './directories.ts';

/** GDAL's metadata of one band, counted from 0, or else of the whole image. */
export type GdalItems = (band?: number) => Partial<Record<string, string>>;

/** GDAL escapes a value, and then escapes it again as it writes the XML. */
const unescaped = (value = ''): string | undefined =>
  value.includes('&') ? Element.parse(`<value>${value.replaceAll('<', '&lt;')}</value>`).text('value') : value;

export function gdalItemsOf(directory: Directory): GdalItems {
  const xml = textIn(directory, 'GDAL_METADATA');
  const items = xml ? Element.parse(xml).all('GDALMetadata/Item') : [];
  return (band) =>
    Object.fromEntries(
      items
        .filter((item) => item.attribute('sample') === band?.toString())
        .map((item) => [item.attribute('name') ?? '', unescaped(item.text())]),
    );
}
