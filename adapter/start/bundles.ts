import fs from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';
import { CodeCache } from './code-cache';

type Wrapped = (module: { exports: unknown }, require: NodeJS.Require, filename: string, dirname: string) => void;

/** Compiled code is saved soon, for a short session, and again once most of what a session needs has run. */
const savingDelays = [1000, 15_000];

/** Runs a bundle that lies beside this one, from the code that an earlier start has compiled if there is any. */
export function loadBundle(name: string): unknown {
  const filename = path.join(__dirname, `${name}.js`);
  const source = fs.readFileSync(filename);
  const cache = new CodeCache(name, source);
  const cachedData = cache.read();
  const text = `(function (module, require, __filename, __dirname) {${source.toString()}\n})`;
  const script = new Script(text, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    for (const delay of savingDelays) setTimeout(() => cache.write(script.createCachedData()), delay).unref();
  }
  const module = { exports: {} };
  (script.runInThisContext() as Wrapped)(module, require, filename, __dirname);
  return module.exports;
}
