import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

/** Runs `action` unless `stampFile` says that it last succeeded with the same `inputs`. */
export function whenChanged(stampFile, inputs, action) {
  const digest = inputs.reduce((hash, input) => hash.update(input).update('\0'), createHash('sha256')).digest('hex');
  if (fs.existsSync(stampFile) && fs.readFileSync(stampFile, 'utf8') === digest) return;
  fs.rmSync(stampFile, { force: true });
  action();
  fs.mkdirSync(path.dirname(stampFile), { recursive: true });
  fs.writeFileSync(stampFile, digest);
}
