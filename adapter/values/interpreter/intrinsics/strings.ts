import type { Intrinsics } from './call';

export const strings: Intrinsics = {
  'System.String': {
    FastAllocateString: (call) => {
      if (call.number(-1) < 0) throw call.machine.raising('OutOfMemoryException');
      return BigInt(call.machine.objects.blankString(call.number(-1)));
    },
    get_Length: (call) => call.machine.objects.length(call.address(0)),
  },
};
