// The thread that downloads. Loading TLS and the HTTP client would delay the engine, and a time limit must not run out
// because the engine was blocked in the runtime's library.
import { parentPort } from 'node:worker_threads';
import type { Numbered, Order } from './messages';
import { transfer } from './transfer';

parentPort?.on('message', ({ id, message: order }: Numbered<Order>) => {
  const post = (message: unknown): void => parentPort?.postMessage({ id, message });
  void transfer(order, post).then(post);
});
