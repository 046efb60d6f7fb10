import { isAscii } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';
import { CodeCache } from './code-cache';
import { underStartingFlags } from './small-heaps';

type Wrapped = (module: { exports: unknown }, require: NodeJS.Require, filename: string, dirname: string) => void;

/** Compiled code is saved soon, for a short session, and again once most of what a session needs has run. */
const savingDelays = [1000, 15_000];

function wrappedSource(filename: string): Buffer {
  const [head, tail] = ['(function (module, require, __filename, __dirname) {', '\n})'];
  const { size } = fs.statSync(filename);
  const source = Buffer.allocUnsafe(head.length + size + tail.length);
  source.write(head);
  source.write(tail, head.length + size);
  const file = fs.openSync(filename, 'r');
  try {
    if (fs.readSync(file, source, head.length, size, 0) === size) return source;
    throw new Error(`${filename} has changed while it was read`);
  } finally {
    fs.closeSync(file);
  }
}

/** Runs a bundle that lies beside this one, from the code that an earlier start has compiled if there is any. */
export function loadBundle(name: string): unknown {
  const filename = path.join(__dirname, `${name}.js`);
  const source = wrappedSource(filename);
  const cache = new CodeCache(name, source);
  const cachedData = cache.read();
  // Node keeps a long Latin-1 string outside the heap, and decodes it the fastest.
  const script = new Script(source.toString(isAscii(source) ? 'latin1' : 'utf8'), { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    for (const delay of savingDelays)
      setTimeout(() => cache.write(underStartingFlags(() => script.createCachedData())), delay).unref();
  }
  const module = { exports: {} };
  (script.runInThisContext() as Wrapped)(module, require, filename, __dirname);
  return module.exports;
}
