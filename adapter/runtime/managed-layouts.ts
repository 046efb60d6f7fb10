import type { Assumption } from './assumption';

/** The private fields of the class library's types. */
export const managedLayouts = {} satisfies Record<string, Assumption>;
