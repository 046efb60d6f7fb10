import type { Feature } from '../feature';

export function exceptions(): Feature {
  return { requests: { setExceptionBreakpoints: () => ({}) } };
}
