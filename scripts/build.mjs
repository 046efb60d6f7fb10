// Builds dist/, and with `--target` adds the parts that differ for another platform. With
// `--sanitize` it builds under build/sanitized/, with ASan and UBSan in the native parts.
import esbuild from 'esbuild';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { buildDeltas } from './lib/deltas.mjs';
import { buildNative } from './lib/native.mjs';
import { writeNotices } from './lib/notices.mjs';
import { inRoot, root } from './lib/project.mjs';
import { buildRecorder } from './lib/recorder.mjs';
import { buildRoslyn } from './lib/roslyn.mjs';
import { hostTarget, requireTarget } from './lib/targets.mjs';

const flags = { sanitize: { type: 'boolean' }, target: { type: 'string', default: hostTarget } };
const { sanitize, target } = parseArgs({ options: flags }).values;
const dist = sanitize ? inRoot('build', 'sanitized', 'dist') : inRoot('dist');

/** The files that dist/ is made of, as far as they may come from packages. */
const inputs = ['node_modules/node-addon-api/napi.h'];

/** For what each start reads, and keeps in memory. Names stay, for the stack traces of faults. */
const loadedAtStart = {
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  supported: { 'dynamic-import': false },
};

async function bundle(entry, output, options = {}) {
  const { metafile } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile: path.join(dist, output),
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    format: 'cjs',
    // Some packages' CommonJS builds require their parts in a way that a bundler cannot follow.
    mainFields: ['module', 'main'],
    sourcemap: 'linked',
    sourcesContent: false,
    logLevel: 'warning',
    metafile: true,
    ...options,
  });
  inputs.push(...Object.keys(metafile.inputs));
}

/** A server with large libraries is a bundle of its own, which the other commands never read. */
const serversApart = {
  name: 'servers-apart',
  setup: (build) =>
    build.onResolve({ filter: /^\.\.\/\w+\/serve$/ }, (imported) => ({
      path: `./${path.basename(path.dirname(imported.path))}.js`,
      external: true,
    })),
};

function copyParser() {
  for (const file of ['web-tree-sitter/web-tree-sitter.wasm', 'tree-sitter-c-sharp/tree-sitter-c_sharp.wasm']) {
    fs.cpSync(inRoot('node_modules', file), path.join(dist, 'tree-sitter', path.basename(file)));
    inputs.push(`node_modules/${file}`);
  }
}

buildNative({
  target: requireTarget(target),
  output: path.join(dist, 'native', target),
  workFolder: inRoot('build', sanitize ? 'sanitized' : '', 'native', target),
  sanitize,
});
copyParser();
buildRoslyn(target, path.join(dist, 'roslyn', target));
buildDeltas(path.join(dist, 'deltas'));
buildRecorder(path.join(dist, 'recorder'));
fs.cpSync(inRoot('adapter', 'cli', 'doctor', 'probe'), path.join(dist, 'probe'), { recursive: true });
try {
  await Promise.all([
    bundle('adapter/start/main.ts', 'sharpstep.js', {
      // ASan is preloaded into the sanitised adapter, and the program that it debugs must not inherit that.
      banner: { js: `#!/usr/bin/env node${sanitize ? '\ndelete process.env.LD_PRELOAD;' : ''}` },
    }),
    bundle('adapter/start/engine-thread.ts', 'engine-thread.js'),
    bundle('adapter/dap/serve.ts', 'dap.js', loadedAtStart),
    bundle('adapter/cli/commands.ts', 'commands.js', {
      plugins: [serversApart],
      supported: { 'dynamic-import': false },
    }),
    bundle('adapter/mcp/serve.ts', 'mcp.js'),
    bundle('adapter/lsp/serve.ts', 'lsp.js', {
      // The ES module build of web-tree-sitter needs `import.meta`, which a CommonJS bundle lacks.
      alias: { 'web-tree-sitter': inRoot('node_modules', 'web-tree-sitter', 'web-tree-sitter.cjs') },
    }),
    bundle('extension/main.ts', 'extension.js', { external: ['vscode'] }),
    bundle('adapter/engine/worker.ts', 'engine.js', loadedAtStart),
    bundle('adapter/platform/linux/guard/main.ts', 'guard.js'),
    bundle('adapter/dap/deputy/start.ts', 'start-deputy.js'),
    bundle('adapter/expressions/roslyn/relay.ts', 'roslyn-relay.js'),
    bundle('adapter/symbols/http/thread.ts', 'downloads.js'),
  ]);
} catch (error) {
  // esbuild has printed its own errors.
  if (error.errors) process.exit(1);
  throw error;
}
writeNotices(dist, target, inputs);
fs.chmodSync(path.join(dist, 'sharpstep.js'), 0o755);
