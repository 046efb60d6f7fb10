// Writes the schema of launch.json into package.json, from the declaration of the keys. With --check, only compares.
import fs from 'node:fs';
import path from 'node:path';
import { attachShape, launchShape } from '../adapter/launch/configuration/read';

const file = path.join(__dirname, '..', 'package.json');
const text = fs.readFileSync(file, 'utf8');
const manifest = JSON.parse(text);
manifest.contributes.debuggers[0].configurationAttributes = { launch: launchShape.schema, attach: attachShape.schema };

if (!process.argv.includes('--check')) {
  fs.writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`);
} else if (JSON.stringify(manifest) !== JSON.stringify(JSON.parse(text))) {
  console.error('The launch keys in package.json differ from their declaration. Run `npm run manifest`.');
  process.exitCode = 1;
}
