import { addon } from '../addon';
import type { OwnProcess } from '../own-process';
import { probeOwnMemory } from './memory';

let memcpy: number | undefined;
let mathLibrary: number | undefined;

export const ownProcess: OwnProcess = {
  exitNow: (code) => addon().exitNow(code),
  probeMemory: probeOwnMemory,
  copyMemory(pointer, size) {
    memcpy ??= addon().findExport(addon().openLibrary('libc.so.6'), 'memcpy');
    const bytes = Buffer.alloc(size);
    addon().callFunction(memcpy, bytes, pointer, size);
    return bytes;
  },
  callMathLibrary(name, isSingle, operands) {
    mathLibrary ??= addon().openLibrary('libm.so.6');
    const address = addon().findExport(mathLibrary, isSingle ? `${name}f` : name);
    return address === 0 ? undefined : addon()[isSingle ? 'callOnFloats' : 'callOnDoubles'](address, ...operands);
  },
};
