import { Failure } from './failure';

export const noCodeAt = (): Failure =>
  new Failure('user', "No loaded method has that address. Start from a frame's `instructionPointerReference`.");
