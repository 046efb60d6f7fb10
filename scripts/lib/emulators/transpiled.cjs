// Has an emulated Node load each TypeScript file as test-platforms.mjs has transpiled it. tsx would need an esbuild for
// that platform, and be slow.
const fs = require('node:fs');
const path = require('node:path');

const root = path.resolve(__dirname, '..', '..', '..');
const folder = path.join(root, 'build', 'platforms', `${process.platform}-${process.arch}`, 'transpiled');

process.setSourceMapsEnabled(true);
require.extensions['.ts'] = (module, file) =>
  module._compile(fs.readFileSync(path.join(folder, `${path.relative(root, file)}.js`), 'utf8'), file);
