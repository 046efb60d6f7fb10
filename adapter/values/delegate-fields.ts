import { hasLayout } from '../target/types/private-fields';
import type { Types } from '../target/types/types';

/** Where a combined delegate has its invocation list and the length of that, and where any other has its `MethodInfo`. */
export function delegateFields(types: Types): { list: string; count: string; method: string } {
  return hasLayout(types.core('System.Delegate'), 'compactDelegates')
    ? { list: '_helperObject', count: '_extraData', method: '_helperObject' }
    : { list: '_invocationList', count: '_invocationCount', method: '_methodBase' };
}
