import path from 'node:path';
import type { Intrinsic, Intrinsics } from './call';

/** The runtime's own libraries have their messages in one language only, so the user's culture does not matter. */
const resourceString: Intrinsic = (call) => {
  const { module } = call.routine.method;
  const core = call.machine.target.modules.core.path;
  if (!module.path || !core || path.dirname(module.path) !== path.dirname(core)) return call.interpret();
  const text = module.manifest.strings().get(call.text(0));
  return text === undefined ? call.interpret() : call.string(text);
};

export const strings: Intrinsics = {
  'System.String': {
    FastAllocateString: (call) => {
      if (call.number(-1) < 0) throw call.machine.raising('OutOfMemoryException');
      return BigInt(call.machine.objects.blankString(call.number(-1)));
    },
    get_Length: (call) => call.machine.objects.length(call.address(0)),
  },
  'System.SR': { GetResourceString: resourceString },
};
