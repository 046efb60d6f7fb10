import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { temporaryDirectory } from '../../support';

/** Gives the library to preload. */
export function buildSaboteur(): string {
  const library = path.join(temporaryDirectory(), 'saboteur.so');
  execFileSync(process.env.CXX ?? 'c++', ['-shared', '-fPIC', '-o', library, path.join(__dirname, 'saboteur.cpp')]);
  return library;
}
