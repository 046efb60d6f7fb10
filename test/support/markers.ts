// Tests name places by comments in the fixture, never by line number:
//
//   total += price; // @add @loop-body
//   items.Select(item => /*@in-lambda*/ item.Price);
import fs from 'node:fs';

export interface Marker {
  name: string;
  path: string;
  line: number;
  /** Of the code that follows an inline marker. A marker at the end of a line has none. */
  column?: number;
}

export function readMarkers(path: string): Marker[] {
  const lines = fs
    .readFileSync(path, 'utf8')
    .replace(/^\uFEFF/, '')
    .split('\n');
  return lines.flatMap((text, index) => {
    const place = { path, line: index + 1 };
    const inline = [...text.matchAll(/\/\*\s*@([\w-]+)\s*\*\/\s*/g)];
    const trailing = /\/\/\s*((?:@[\w-]+\s*)+)/.exec(text)?.[1].match(/[\w-]+/g) ?? [];
    return [
      ...trailing.map((name) => ({ name, ...place })),
      ...inline.map((match) => ({ name: match[1], ...place, column: match.index + match[0].length + 1 })),
    ];
  });
}

export function findMarker(markers: Marker[], name: string): Marker {
  const found = markers.filter((marker) => marker.name === name);
  if (found.length === 1) return found[0];
  if (found.length > 1) throw new Error(`@${name} marks ${found.length} places.`);
  throw new Error(`There is no marker @${name}, only: ${markers.map((marker) => marker.name).join(', ')}`);
}

/** The marker of a place: the last inline one that its column has reached, or else the first at the end of its line. */
export function markerAt(markers: Marker[], place: { path: string; line: number; column: number }): Marker | undefined {
  const fileName = (path: string) => path.split(/[\\/]/).at(-1);
  const isKnownPath = markers.some(({ path }) => path === place.path);
  // A path map leaves only the file's name in common.
  const onLine = markers.filter(
    ({ path, line }) =>
      line === place.line && (isKnownPath ? path === place.path : fileName(path) === fileName(place.path)),
  );
  return (
    onLine.findLast(({ column }) => column !== undefined && column <= place.column) ??
    onLine.find(({ column }) => column === undefined)
  );
}
