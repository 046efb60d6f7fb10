import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { RootPaths, RootsQuery } from '../../engine/heap/heap';
import { nothingToFind } from '../../errors/heap';
import type { Connection, Feature } from '../feature';
import { textOf, valueDetails, type ValueFormat } from './variables';

export interface HeapAmount {
  count: number;
  bytes: number;
  /** Since the last `sharpstep/heap`. The first answer has none. */
  countChange?: number;
  bytesChange?: number;
}

export interface HeapType extends HeapAmount {
  name: string;
  /** Opens its objects, which are `count` indexed variables. */
  variablesReference: number;
}

/** The amounts are those of the whole heap, whatever the filter. */
export interface HeapTypes extends HeapAmount {
  types: HeapType[];
}

export interface RootsArguments {
  type?: string;
  expression?: string;
  frameId?: number;
  /** With `name`, of the variable's container. Without it, the variable's own. */
  variablesReference?: number;
  name?: string;
  /** The most paths to give. */
  count?: number;
  format?: ValueFormat;
}

export interface RootPath extends Pick<RootPaths['paths'][number], 'kind' | 'threadId' | 'count'> {
  /** The names of its steps, with arrows between them. */
  text: string;
  /** From the root on, each with the object that it leads to. */
  steps: Dap.Variable[];
}

export type Roots = Omit<RootPaths, 'paths'> & { paths: RootPath[] };

const defaultPaths = 10;

function queryOf({ type, expression, frameId, variablesReference: reference, name }: RootsArguments): RootsQuery {
  if (type !== undefined) return { type };
  if (expression !== undefined) return { expression, frameId };
  if (reference !== undefined) return { reference, name };
  throw nothingToFind();
}

/** What holds the memory. */
export function heap({ engine }: Connection): Feature {
  return {
    requests: {
      async 'sharpstep/heap'({ filter }: { filter?: string }, { onCancel, progressId }): Promise<HeapTypes> {
        const { types, ...whole } = await engine.call('heap', { filter, progressId }, onCancel);
        return { ...whole, types: types.map(({ reference, ...type }) => ({ ...type, variablesReference: reference })) };
      },

      async 'sharpstep/roots'(args: RootsArguments, { onCancel, progressId }): Promise<Roots> {
        const request = { query: queryOf(args), most: args.count || defaultPaths, progressId };
        const { paths, ...counts } = await engine.call('roots', request, onCancel);
        return {
          ...counts,
          paths: paths.map(({ steps, ...path }) => ({
            text: steps.map(({ name }) => name).join(' → '),
            ...path,
            steps: steps.map((row) => ({ name: row.name, value: textOf(row, args.format), ...valueDetails(row) })),
          })),
        };
      },
    },
  };
}
