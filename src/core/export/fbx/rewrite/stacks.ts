import { readCurve } from '../../../formats/fbx/curves.js';
import { kindOf, nameOf } from '../../../formats/fbx/records.js';
import { curveFields } from '../curves.js';
import { objectRecord } from '../records.js';
import { addCurves, addTake, NODE_NAMES, rateProperties, spanProperties, TRANSFORM_OF } from '../takes.js';
import type { FbxEditor, Link } from './editor.js';
import type { Listings } from './listings.js';
import type { Driver, StoredCurve, StoredTake, TakeStore } from './take-editor.js';

// The takes of FBX 7: a stack holds layers, a layer holds curve nodes, and each of those joins curves to one property.

function curvesOf(editor: FbxEditor, node: bigint): StoredCurve[] {
  return editor.below(node, 'AnimationCurve').flatMap((link): StoredCurve | [] => {
    const record = editor.objects.get(link.child);
    if (!record) return [];
    return {
      keys: readCurve(record),
      replace(curve, clock) {
        editor.release(link);
        editor.list.connect(editor.list.add('AnimationCurve', '', '', curveFields(curve, clock)), node, link.property);
      },
    };
  });
}

/** `link` puts a curve node into one of the `layers`. */
function driverOf(editor: FbxEditor, link: Link, layers: bigint[]): Driver | [] {
  const driven = editor.above(link.child).find(({ property }) => property);
  const [record, owner] = [link.child, driven?.parent].map((id) => (id === undefined ? id : editor.objects.get(id)));
  if (!driven || !record || !owner) return [];
  const property = (owner.name === 'Model' && TRANSFORM_OF.get(nameOf(record))) || driven.property;
  const isShape = owner.name === 'Geometry' || kindOf(owner) === 'BlendShapeChannel';
  return {
    target: driven.parent,
    property,
    isCarried: NODE_NAMES.has(property) || isShape || layers.includes(driven.parent),
    isOnUpperLayer: link.parent !== layers[0],
    curves: curvesOf(editor, link.child),
    remove: () => editor.release(link),
  };
}

/** `ids` are those of the stacks, in the file's order. */
export function stackStore(editor: FbxEditor, ids: bigint[], listings: Listings): TakeStore {
  const open = (take: number): StoredTake => {
    const id = ids[take];
    const record = editor.objects.get(id);
    const layers = editor.below(id, 'AnimationLayer').map(({ child }) => child);
    return {
      drivers: () =>
        layers
          .flatMap((layer) => editor.below(layer, 'AnimationCurveNode'))
          .flatMap((link) => driverOf(editor, link, layers)),
      add(keyed, clock) {
        for (const own of keyed) {
          layers[0] ??= editor.list.addTo(id, 'AnimationLayer', 'BaseLayer', '', []);
          addCurves(editor.list, layers[0], own, clock);
        }
      },
      removeEmptyLayers() {
        for (const link of editor.below(id, 'AnimationLayer').slice(1)) {
          const isOwn = ({ child }: Link): boolean => editor.above(child).every(({ parent }) => parent === link.child);
          if (editor.below(link.child, 'AnimationCurveNode').every(isOwn)) editor.release(link);
        }
      },
      setSpan(length, clock) {
        if (record) editor.setProperties(record, spanProperties(length, clock));
        listings.setSpan(take, length, clock);
      },
      rename(name) {
        if (record) editor.replace(record, objectRecord(record.name, id, name, kindOf(record), record.children));
        listings.rename(take, name);
      },
      remove() {
        editor.remove(id);
        listings.remove(take);
      },
    };
  };
  const settings = editor.section('GlobalSettings');
  return {
    open,
    create: (...take) => listings.add(addTake(editor.list, ...take)),
    setRate: settings && ((fps) => editor.setProperties(settings, rateProperties(fps))),
  };
}
