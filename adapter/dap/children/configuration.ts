import * as v from 'valibot';
import type { GateKey } from '../../launch/children/gate';
import { labelOf } from '../../launch/children/tools';
import { debuggingKeys } from '../../launch/configuration/keys';
import { isObject } from '../../launch/configuration/shapes';
import type { SystemProcess } from '../../platform/processes';

/** What the adapter of a child is told of the program's. */
export interface ParentAdapter extends GateKey {
  /** Whether the console of that one shows what the child prints. */
  showsOutput: boolean;
}

const childShape = v.object({
  processId: v.number(),
  __parentAdapter: v.object({
    name: v.pipe(v.string(), v.regex(/^sharpstep-[\da-f-]{36}$/)),
    secret: v.pipe(v.string(), v.uuid()),
    showsOutput: v.boolean(),
  }),
});

/** The first adapter sees to the children at every depth. */
const isInherited = (key: string): boolean =>
  key === 'type' || (Object.hasOwn(debuggingKeys, key) && key !== 'autoAttachChildProcesses');

/** `given` is the program's own configuration, as the client wrote it. */
export function childConfiguration(given: unknown, child: SystemProcess, parent: ParentAdapter): object {
  const inherited = Object.entries(isObject(given) ? given : {}).filter(([key]) => isInherited(key));
  return { ...Object.fromEntries(inherited), name: labelOf(child), processId: child.pid, __parentAdapter: parent };
}

/** Nothing unless the arguments of `attach` are a child's configuration. */
export function readChildConfiguration(args: unknown): { pid: number; parent: ParentAdapter } | undefined {
  const { success, output } = v.safeParse(childShape, args);
  return success ? { pid: output.processId, parent: output.__parentAdapter } : undefined;
}
