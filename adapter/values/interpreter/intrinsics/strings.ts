import type { Intrinsic, Intrinsics } from './call';

/** The encoders that JSON is written with allow all 65,536 characters one by one, which would use up any budget. */
const allowRange: Intrinsic = (call) => {
  const { heap, objects } = call.machine;
  if (call.address(1) === 0) return call.interpret();
  const property = (name: string): number =>
    heap.loadInt(objects.fieldAddress(call.address(1), `<${name}>k__BackingField`));
  const [first, length] = [property('FirstCodePoint'), property('Length')];
  const bitmap = objects.fieldAddress(call.address(0), '_allowedCodePointsBitmap');
  const bits = Buffer.from(heap.read(bitmap, 0x10000 / 8));
  for (let code = first; code < first + length; code++) bits[code >> 3] = (bits[code >> 3] ?? 0) | (1 << (code & 7));
  return heap.write(bitmap, bits);
};

export const strings: Intrinsics = {
  'System.String': {
    FastAllocateString: (call) => {
      if (call.number(-1) < 0) throw call.machine.raising('OutOfMemoryException');
      return BigInt(call.machine.objects.blankString(call.number(-1)));
    },
    get_Length: (call) => call.machine.objects.length(call.address(0)),
  },
  'System.Text.Encodings.Web.TextEncoderSettings': { AllowRange: allowRange },
};
