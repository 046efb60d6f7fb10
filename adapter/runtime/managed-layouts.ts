import { asyncLayouts } from './managed/async';
import { codeLayouts } from './managed/code';
import { collectionLayouts } from './managed/collections';
import type { ManagedLayout } from './managed/layout';
import { lockLayouts } from './managed/locks';
import { valueLayouts } from './managed/values';
import { waitLayouts } from './managed/waits';

/** The private fields of the class library's types. */
export const managedLayouts = {
  ...valueLayouts,
  ...collectionLayouts,
  ...codeLayouts,
  ...lockLayouts,
  ...asyncLayouts,
  ...waitLayouts,
} satisfies Record<string, ManagedLayout>;

export type LayoutName = keyof typeof managedLayouts;
