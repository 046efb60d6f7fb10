// Writes the schema of launch.json into package.json, from the declaration of the keys. With --check, only compares.
import fs from 'node:fs';
import path from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import type { GenericSchema } from 'valibot';
import { attachShape, launchShape } from '../adapter/launch/configuration/read';

function schemaOf(shape: GenericSchema): object {
  const schema = toJsonSchema(shape, {
    typeMode: 'output',
    ignoreActions: ['excludes'],
    overrideSchema: ({ valibotSchema: { type }, jsonSchema }) => {
      if (type === 'record') return { type: 'object', additionalProperties: jsonSchema.additionalProperties };
      if (type === 'object') return { type: 'object', properties: jsonSchema.properties };
      // An editor should not offer `null` where it only means that the key is left out. A group has no default of its own.
      const [inner] = jsonSchema.anyOf ?? [];
      if (type !== 'nullish' || typeof inner !== 'object') return undefined;
      return { ...inner, default: inner.properties ? undefined : jsonSchema.default };
    },
  });
  return { ...schema, $schema: undefined };
}

const file = path.join(__dirname, '..', 'package.json');
const text = fs.readFileSync(file, 'utf8');
const manifest = JSON.parse(text);
manifest.contributes.debuggers[0].configurationAttributes = {
  launch: schemaOf(launchShape),
  attach: schemaOf(attachShape),
};

if (!process.argv.includes('--check')) {
  fs.writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`);
} else if (JSON.stringify(manifest) !== JSON.stringify(JSON.parse(text))) {
  console.error('The launch keys in package.json differ from their declaration. Run `npm run manifest`.');
  process.exitCode = 1;
}
