// When a debugger has gone, the runtime on Linux unlinks its two pipes and makes new ones, but never closes the old. So
// each session would leave two descriptors in the program, for as long as that runs. These patches are for x64.
//
// .NET 11 leaks them too, but has an object for each session. When its destructor is made to close them, the program
// is left with no pipes for the next debugger, so that runtime stays as it is.
import type { CodePatch } from './patches';

/** They are closed as the next pipes are made, when no other thread sends anything. */
export const leakedPipePatches: readonly CodePatch[] = [
  // These two show that the pipe object has its descriptors at 4 and 8, and that the function below may change r12.
  { original: '894304 83f8ff 74.. 488dbb10010000' },
  { original: '4c8dbb10010000 418b3424' },
  // Makes the pipes whose names are in r14 and r15, for the object in rbx. To do so in a loop makes room for the rest.
  {
    original: [
      '4c89f7 e8<unlink> 4c89f7 bec0010000 e8<mkfifo> 83f8ff 74..',
      '4c89ff e8<unlink> 4c89ff bec0010000 e8<mkfifo> 83f8ff 74.. c70301000000',
    ].join(' '),
    mended: [
      '6a04 415c',
      // Swaps -1 for the descriptor at offset r12, and closes that.
      '83cfff 42873c23 6a03 58 0f05',
      '4c89f7 e8<unlink> 4c89f7 bec0010000 e8<mkfifo>',
      // Once more, with the other name and descriptor.
      '4d87fe 41d1e4 4d39fe 77d4 ffc0 74.. c70301000000',
    ].join(' '),
  },
];
