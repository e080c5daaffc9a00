import { FBX_TIME_UNIT, type FBXDocument, type FBXNode, type FBXProperty } from './babylon/index.js';
import { child, numbersOf, textOf } from './records.js';

/** Ticks in a second, in a file that opts into the clock of FBX 2020 and later. */
const NEW_TICKS = 141_120_000;
/** The `TCDefinition` that keeps the old clock, and the first header version in which any other opts out of it. */
const [OLD_CLOCK, FIRST_HEADER] = [127, 1004];

/** A 1200th of a second divides a frame of every usual rate. */
const isOnFrame = (ticks: number, perSecond: number): boolean => ticks % (perSecond / 1200) === 0;

const TIME_RECORDS = ['KeyTime', 'LocalTime', 'ReferenceTime'];

/** By the clock that the file's times are stored in. */
export function ticksPerSecond(file: FBXDocument): number {
  const header = file.nodes.find(({ name }) => name === 'FBXHeaderExtension');
  const [version, definition] = [
    numbersOf(header, 'FBXHeaderVersion')[0],
    numbersOf(child(header, 'OtherFlags'), 'TCDefinition')[0],
  ];
  return version >= FIRST_HEADER && definition !== undefined && definition !== OLD_CLOCK ? NEW_TICKS : FBX_TIME_UNIT;
}

/** Restates, in place, the times of a file on the newer clock in the usual ticks. */
export function useUsualClock(file: FBXDocument): void {
  if (ticksPerSecond(file) !== NEW_TICKS) return;
  // Tools that change the clock may restate the keys alone. A range that is on a frame only by the old clock is in it.
  const restated = (ticks: number): number => Math.round((ticks / NEW_TICKS) * FBX_TIME_UNIT);
  const isLeftOver = (ticks: number): boolean => isOnFrame(ticks, FBX_TIME_UNIT) && !isOnFrame(ticks, NEW_TICKS);
  const restate = (property: FBXProperty): FBXProperty => {
    const { type, value } = property;
    if (ArrayBuffer.isView(value)) return { type, value: Float64Array.from(value, restated) };
    return typeof value === 'number' && !isLeftOver(value) ? { type, value: restated(value) } : property;
  };
  const visit = (record: FBXNode): void => {
    const holdsTimes = TIME_RECORDS.includes(record.name) || (record.name === 'P' && textOf(record, 1) === 'KTime');
    if (holdsTimes) record.properties = record.properties.map(restate);
    record.children.forEach(visit);
  };
  file.nodes.forEach(visit);
}
