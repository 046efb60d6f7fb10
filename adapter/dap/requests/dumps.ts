import path from 'node:path';
import type { DumpType } from '../../launch/attach/diagnostics';
import type { Connection, Feature } from '../feature';

/** Saving a dump. One is opened by `attach`. */
export function dumps({ engine }: Connection): Feature {
  return {
    requests: {
      async 'sharpstep/saveDump'(args: { path: string; type?: DumpType }) {
        const file = path.resolve(args.path);
        const saving = engine.call('saveDump', { path: file, type: args.type });
        engine.watchdog.expectSuspension(saving);
        return { path: file, bytes: await saving };
      },
    },
  };
}
