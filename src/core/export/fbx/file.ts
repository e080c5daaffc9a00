import { groupBy } from '../../base/group.js';
import { FBX_TIME_UNIT } from '../../formats/fbx/babylon/index.js';
import { CREATION_TIME, encodeBinary, FILE_ID } from './binary.js';
import { block, field, int, type NewRecord, type ObjectList, properties, property, ROOT } from './records.js';
import { clockFrom, rateProperties } from './takes.js';

const VERSION = 7400;
const CREATOR = 'motionqc';

export const FROM_ZERO = clockFrom(0, FBX_TIME_UNIT);

export const objectType = (type: string, count: number): NewRecord =>
  block('ObjectType', [field('Count', int(count))], type);

/** Right-handed with Y up, as glTF is, in centimetres. */
function globalSettings(fps: number, seconds: number): NewRecord {
  const axes = Object.entries({ Up: 1, Front: 2, Coord: 0, OriginalUp: 1 }).flatMap(([name, axis]) => [
    property(`${name}Axis`, 'int', int(axis)),
    property(`${name}AxisSign`, 'int', int(1)),
  ]);
  return block('GlobalSettings', [
    field('Version', int(1000)),
    properties(
      ...axes,
      property('UnitScaleFactor', 'double', 1),
      property('OriginalUnitScaleFactor', 'double', 1),
      ...rateProperties(fps),
      property('TimeSpanStart', 'KTime', FROM_ZERO(0)),
      property('TimeSpanStop', 'KTime', FROM_ZERO(seconds)),
    ),
  ]);
}

/** A whole file. It states no time or path, so the same model always gives the same bytes. */
export function encodeFile(
  { objects, connections }: ObjectList,
  takes: NewRecord[],
  fps: number,
  seconds: number,
): Uint8Array<ArrayBuffer> {
  const stamp = { Version: 1000, Year: 1970, Month: 1, Day: 1, Hour: 10, Minute: 0, Second: 0, Millisecond: 0 };
  const current = takes[0]?.values[0] ?? '';
  const types = [...groupBy(objects, ({ name }) => name)].map(([type, own]) => objectType(type, own.length));
  const scene = [properties(property('ActiveAnimStackName', 'KString', current)), field('RootNode', ROOT)];
  return encodeBinary(
    [
      block('FBXHeaderExtension', [
        field('FBXHeaderVersion', int(1003)),
        field('FBXVersion', int(VERSION)),
        field('EncryptionType', int(0)),
        block(
          'CreationTimeStamp',
          Object.entries(stamp).map(([name, value]) => field(name, int(value))),
        ),
        field('Creator', CREATOR),
      ]),
      field('FileId', FILE_ID),
      field('CreationTime', CREATION_TIME),
      field('Creator', CREATOR),
      globalSettings(fps, seconds),
      block('Documents', [field('Count', int(1)), block('Document', scene, 1n, 'Scene', 'Scene')]),
      block('References', []),
      block('Definitions', [
        field('Version', int(100)),
        field('Count', int(objects.length + 1)),
        objectType('GlobalSettings', 1),
        ...types,
      ]),
      block('Objects', objects),
      block('Connections', connections),
      block('Takes', [field('Current', current), ...takes]),
    ],
    VERSION,
  );
}
