import { since } from '../assumption';
import { layout } from './layout';

export const lockLayouts = {
  lockWithSystemId: layout({
    what: "the owner of a Lock, as the operating system's id of the thread",
    versions: [9, 10],
    without: 'Threads that wait for a Lock are not found.',
    types: { 'System.Threading.Lock': { _owningThreadId: 'uint' } },
  }),
  lockWithManagedId: layout({
    what: 'the owner of a Lock, as the managed id of the thread',
    versions: since(11),
    without: 'Threads that wait for a lock are not found, and getters that take a contended one are not interpreted.',
    types: { 'System.Threading.Lock': { _owningThreadId: 'int' } },
  }),
  lockWaits: layout({
    what: "a thread's note of the Lock that it waits for",
    versions: since(9),
    without: 'Threads that wait for a Lock are not found.',
    types: {
      'System.Threading.ThreadBlockingInfo': { t_first: 'ThreadBlockingInfo*', _objectPtr: 'void*', _timeoutMs: 'int' },
    },
  }),
  threadId: layout({
    what: 'the managed id of a Thread',
    without: "Getters that ask for a thread's id, such as iterators, are not interpreted.",
    types: { 'System.Threading.Thread': { _managedThreadId: 'int' } },
  }),
};
