import type { CorValue } from '../cordebug/value';
import type { Location } from './memory';

/** Takes ownership of `root`. */
export function locate(root: CorValue): Location {
  using value = root;
  const { address } = value;
  return address === undefined ? { bytes: value.bytes() } : { address };
}
