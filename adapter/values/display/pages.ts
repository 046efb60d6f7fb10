import { type Children, groupRow, type Items, failedRow, type Row } from './row';

export interface Page {
  only?: 'items' | 'named';
  start?: number;
  /** Without it, or with 0, the client wants all there is. */
  count?: number;
}

const mostRows = { unasked: 1000, asked: 10_000, ranges: 100 };

function itemRow(items: Items, index: number): Row {
  try {
    return items.at(index);
  } catch (error) {
    return failedRow(`[${index}]`, error);
  }
}

function rangeRows(items: Items, start: number, end: number): Row[] {
  let size = mostRows.ranges;
  while (size * mostRows.ranges < end - start) size *= 10;
  return Array.from({ length: Math.ceil((end - start) / size) }, (_, number) => {
    const first = start + number * size;
    const count = Math.min(size, end - first);
    const offset = (items.offset ?? 0) + first;
    const part: Items = { count, offset, at: (index) => items.at(first + index) };
    const branch = { counts: { items: count, named: 0 }, open: () => ({ items: part, named: [] }) };
    return groupRow(`[${offset}..${offset + count - 1}]`, branch);
  });
}

function itemRows(items: Items, start: number, end: number, most: number): Row[] {
  if (end - start > most) return rangeRows(items, start, end);
  return Array.from({ length: Math.max(0, end - start) }, (_, index) => itemRow(items, start + index));
}

/** The rows of one page. Where it would have too many items, it has ranges of them. */
export function pageOf(children: Children, { only, start = 0, count }: Page): Row[] {
  const first = Math.max(0, start);
  const end = count ? first + count : Infinity;
  const items = only === 'named' ? undefined : children.items;
  const itemCount = items?.count ?? 0;
  const most = count ? mostRows.asked : mostRows.unasked;
  const named = only === 'items' ? [] : children.named;
  return [
    ...(items ? itemRows(items, first, Math.min(end, itemCount), most) : []),
    ...named.slice(Math.max(0, first - itemCount), Math.max(0, end - itemCount)),
  ];
}
