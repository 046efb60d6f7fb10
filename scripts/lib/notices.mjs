// The packages that go into dist/ are not installed beside it, so their licences have to travel with it.
import fs from 'node:fs';
import path from 'node:path';
import { inRoot } from './project.mjs';

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(fs.readFileSync(inRoot(folder, 'package.json'), 'utf8'));
  const file = fs.readdirSync(inRoot(folder)).find((entry) => /^(licen[cs]e|copying)/i.test(entry));
  const text = file ? fs.readFileSync(inRoot(folder, file), 'utf8').trim() : `Licence: ${license}`;
  return `${name} ${version}\n\n${text}\n`;
}

/** `inputs` are the files that went into `dist`, relative to the root. */
export function writeNotices(dist, inputs) {
  const folders = new Set(inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...folders].sort().map(noticeOf);
  fs.writeFileSync(path.join(dist, 'THIRD-PARTY-NOTICES.txt'), notices.join(`\n${'-'.repeat(80)}\n\n`));
}
