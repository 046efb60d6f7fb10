/** The shortcuts that must never change an answer. docs/performance.md describes each. */
type FastPath =
  'reads' | 'blocks' | 'homes' | 'bindings' | 'conditions' | 'lines' | 'polls' | 'ahead' | 'heaps' | 'code' | 'builds';

const turnedOff = process.env.SHARPSTEP_FAST_PATHS_OFF?.split(',').map((name) => name.trim()) ?? [];

export const isFastPathOn = (name: FastPath): boolean => !turnedOff.includes(name) && !turnedOff.includes('all');
