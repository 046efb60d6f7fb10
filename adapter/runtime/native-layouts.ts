import type { Assumption } from './assumption';

/** The private structures and protocols of the runtime's native libraries. */
export const nativeLayouts = {
  transport: {
    what: 'the messages between the runtime and its debugging library',
    versions: [8, 9, 10],
    without: 'An attached program hangs if the debugger is killed.',
  },
} satisfies Record<string, Assumption>;
