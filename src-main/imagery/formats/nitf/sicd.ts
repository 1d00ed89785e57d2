// SICD's description of a complex image (NGA.STND.0024). Its rows run away from the radar.
import type { Plane } from '../../../../src-preload/shared/terms.ts';
import { isOnEarth, type Locate, norm, scaled, sum, type Vector } from '../../geolocation/earth.ts';
import { type Contour, contourThrough, groundPosition, type Platform } from '../../geolocation/range-doppler.ts';
import type { Description } from '../stored-image.ts';
import type { Element } from '../xml.ts';

const PLANES: Partial<Record<string, Plane>> = { SLANT: 'slant', GROUND: 'ground' };

/** The contour of the point that lies `rowM` and `columnM` from the scene's centre, and was imaged at `timeS`. */
type ContourAt = (rowM: number, columnM: number, timeS: number, platform: Platform) => Contour;

function contourModel(sicd: Element, centre: Vector, platformAt: (timeS: number) => Platform): ContourAt {
  const grid = sicd.text('Grid/Type');
  if (grid === 'RGZERO') {
    const closestTime = sicd.polynomial('RMA/INCA/TimeCAPoly');
    const dopplerRateScale = sicd.polynomial('RMA/INCA/DRateSFPoly');
    return (rowM, columnM, timeS) => {
      const closestS = closestTime.at(columnM);
      const speedSquared = dopplerRateScale.at(rowM, columnM) * norm(platformAt(closestS).velocity) ** 2;
      const rangeM = Math.sqrt((sicd.number('RMA/INCA/R_CA_SCP') + rowM) ** 2 + speedSquared * (timeS - closestS) ** 2);
      return { rangeM, rangeRateMPerS: (speedSquared * (timeS - closestS)) / rangeM };
    };
  }
  if (grid === 'RGAZIM' && sicd.text('ImageFormation/ImageFormAlgo') === 'PFA') {
    const polarAngle = sicd.polynomial('PFA/PolarAngPoly');
    const frequencyScale = sicd.polynomial('PFA/SpatialFreqSFPoly');
    return (rowM, columnM, timeS, platform) => {
      const { rangeM, rangeRateMPerS } = contourThrough(centre, platform);
      const angleRad = polarAngle.at(timeS);
      const alongM = rowM * Math.cos(angleRad) + columnM * Math.sin(angleRad);
      const acrossM = columnM * Math.cos(angleRad) - rowM * Math.sin(angleRad);
      const rangePerRad = frequencyScale.slopeAt(angleRad) * alongM + frequencyScale.at(angleRad) * acrossM;
      return {
        rangeM: rangeM + frequencyScale.at(angleRad) * alongM,
        rangeRateMPerS: rangeRateMPerS + rangePerRad * polarAngle.slopeAt(timeS),
      };
    };
  }
  if (grid === 'RGAZIM') {
    return (rowM, columnM, _, platform) => {
      const { rangeM, rangeRateMPerS } = contourThrough(centre, platform);
      const rateShift = norm(platform.velocity) * sicd.number('RgAzComp/AzSF') * columnM;
      return { rangeM: rangeM + rowM, rangeRateMPerS: rangeRateMPerS - rateShift };
    };
  }
  const [rowAxis, columnAxis] = [sicd.vector('Grid/Row/UVectECF'), sicd.vector('Grid/Col/UVectECF')];
  return (rowM, columnM, _, platform) =>
    contourThrough(sum(centre, scaled(rowAxis, rowM), scaled(columnAxis, columnM)), platform);
}

/** There is none for a bistatic collection, or where the description is incomplete. */
function sensorModel(sicd: Element): Locate | undefined {
  if (sicd.text('CollectionInfo/CollectType') === 'BISTATIC') return undefined;
  const centre = sicd.vector('GeoData/SCP/ECF');
  const apertureTime = sicd.polynomial('Grid/TimeCOAPoly');
  const track = ['X', 'Y', 'Z'].map((axis) => sicd.polynomial(`Position/ARPPoly/${axis}`));
  const platformAt = (timeS: number): Platform => ({
    position: track.map((axis) => axis.at(timeS)) as Vector,
    velocity: track.map((axis) => axis.slopeAt(timeS)) as Vector,
  });
  const contourAt = contourModel(sicd, centre, platformAt);
  const metresAlong = (axis: 'Row' | 'Col', edge: number): number =>
    (edge - 0.5 + sicd.number(`ImageData/First${axis}`) - sicd.number(`ImageData/SCPPixel/${axis}`)) *
    sicd.number(`Grid/${axis}/SS`);
  const locate: Locate = (x, y) => {
    const [rowM, columnM] = [metresAlong('Row', y), metresAlong('Col', x)];
    const timeS = apertureTime.at(rowM, columnM);
    const platform = platformAt(timeS);
    return groundPosition(contourAt(rowM, columnM, timeS, platform), platform, centre);
  };
  return isOnEarth(locate(0.5, 0.5)) ? locate : undefined;
}

/** The amplitude that each byte stands for in an AMP8I_PHS8I image. */
export function amplitudeTable(sicd: Element): Float32Array {
  const table = Float32Array.from({ length: 256 }, (_, byte) => byte);
  for (const entry of sicd.all('ImageData/AmpTable/Amplitude')) table[entry.numericAttribute('index')] = entry.number();
  return table;
}

export function processedBandOf(sicd: Element): Description['radar'] {
  const [lowestHz, highestHz] = ['Min', 'Max'].map((end) => sicd.number(`ImageFormation/TxFrequencyProc/${end}Proc`));
  return { centreFrequencyHz: (lowestHz + highestHz) / 2, bandwidthHz: highestHz - lowestHz };
}

export function describeSicd(sicd: Element): Description {
  return {
    geometry: {
      spacingM: { x: sicd.number('Grid/Col/SS'), y: sicd.number('Grid/Row/SS') },
      // A target is seen at the grazing angle. From orbit, the depression at the radar is larger.
      depressionDeg: sicd.number('SCPCOA/GrazeAng'),
      rangeDirection: 'down',
      plane: PLANES[sicd.text('Grid/ImagePlane') ?? ''],
    },
    radar: {
      ...processedBandOf(sicd),
      // The standard has rows and columns share one sign.
      phaseSign: sicd.number('Grid/Row/Sgn') > 0 ? 1 : undefined,
    },
    time: sicd.text('Timeline/CollectStart'),
    parentScene: sicd.text('CollectionInfo/CoreName'),
    locate: sensorModel(sicd),
    metadata: {
      Sensor: sicd.text('CollectionInfo/CollectorName'),
      Mode: sicd.text('CollectionInfo/RadarMode/ModeType'),
      Polarisation: sicd.text('ImageFormation/TxRcvPolarizationProc'),
      'Look side': { L: 'left', R: 'right' }[sicd.text('SCPCOA/SideOfTrack') ?? ''],
      'Slant range (m)': sicd.number('SCPCOA/SlantRange'),
      'Range resolution (m)': sicd.number('Grid/Row/ImpRespWid'),
      'Cross-range resolution (m)': sicd.number('Grid/Col/ImpRespWid'),
      'Image formation': sicd.text('ImageFormation/ImageFormAlgo'),
      Classification: sicd.text('CollectionInfo/Classification'),
    },
  };
}
