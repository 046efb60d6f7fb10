import { addon } from '../addon';
import type { OwnProcess } from '../own-process';
import { probeOwnMemory } from './memory';

let mathLibrary: number | undefined;

export const ownProcess: OwnProcess = {
  exitNow: (code) => addon().exitNow(code),
  probeMemory: probeOwnMemory,
  copyMemory: probeOwnMemory,
  callMathLibrary(name, isSingle, operands) {
    mathLibrary ??= addon().openLibrary('ucrtbase.dll');
    const address = addon().findExport(mathLibrary, isSingle ? `${name}f` : name);
    return address === 0 ? undefined : addon()[isSingle ? 'callOnFloats' : 'callOnDoubles'](address, ...operands);
  },
};
