import { addon } from '../addon';

/** Ends this process at once. `process.exit` waits for the workers, and one that is inside a native call never ends. */
export function exitNow(code: number): never {
  return addon().exitNow(code);
}
