// Builds the addon and the launcher for one platform.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { crossCompiler, demand, toolchain } from './prerequisites.mjs';
import { inRoot, runQuietly } from './project.mjs';
import { whenChanged } from './stamp.mjs';
import { hostTarget, targets } from './targets.mjs';

function crossCompiling(target) {
  if (target === hostTarget) return [];
  const { system, toolchain: prefix } = targets[target];
  return [
    `-DCMAKE_SYSTEM_NAME=${system}`,
    `-DCMAKE_SYSTEM_PROCESSOR=${prefix.split('-')[0]}`,
    `-DCMAKE_CXX_COMPILER=${prefix}-g++`,
  ];
}

export function buildNative({ target, output, workFolder, sanitize }) {
  const configuration = [
    ...['-S', inRoot('native'), '-B', workFolder, ...crossCompiling(target)],
    `-DCMAKE_BUILD_TYPE=${sanitize ? 'RelWithDebInfo' : 'Release'}`,
    `-DNODE_ADDON_API_DIR=${inRoot('node_modules', 'node-addon-api')}`,
    `-DNODE_API_HEADERS_DIR=${inRoot('node_modules', 'node-api-headers', 'include')}`,
    `-DSHARPSTEP_OUTPUT_DIR=${output}`,
    `-DSHARPSTEP_SANITIZE=${sanitize ? 'ON' : 'OFF'}`,
    `-DSHARPSTEP_WERROR=${process.env.SHARPSTEP_WERROR ? 'ON' : 'OFF'}`,
    // To CMake a backslash is an escape.
  ].map((option) => option.replaceAll(path.sep, '/'));
  const files = fs.readdirSync(inRoot('native'), { recursive: true }).sort();
  whenChanged(path.join(workFolder, 'configured'), [...configuration, ...files], () => {
    demand([...toolchain, ...(target === hostTarget ? [] : [crossCompiler(targets[target])])]);
    console.error(`Building the native parts for ${target}...`);
    // CMake refuses a cache that was made before the clone was moved.
    fs.rmSync(path.join(workFolder, 'CMakeCache.txt'), { force: true });
    runQuietly('cmake', configuration);
  });
  runQuietly('cmake', ['--build', workFolder, '--config', 'Release', '--parallel', String(os.availableParallelism())]);
}
