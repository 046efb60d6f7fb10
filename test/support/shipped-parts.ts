// Sources that a test imports look for the addon and the launcher beside their bundle, as they would in dist/.
import path from 'node:path';
import { sharpstepScript } from './paths';

export const targetName = `${process.platform}-${process.arch}`;

export const shipped = (part: string, ...names: string[]) =>
  path.join(path.dirname(sharpstepScript), part, targetName, ...names);

const id = require.resolve('../../adapter/platform/shipped');
require.cache[id] = { id, loaded: true, exports: { shipped, targetName } } as NodeJS.Module;
