import assert from 'node:assert/strict';
import path from 'node:path';
import type { DapClient } from '../../../adapter/client/dap-client';
import { linesOf } from '../../../adapter/client/source-files';
import { folderWith } from '../../support/launching';

describe('the lines of a source file', () => {
  const text = 'int a; // Maß\r\nint b;\r\n';
  const shown = (bytes: Buffer) => linesOf({} as DapClient, { path: path.join(folderWith({ 'A.cs': bytes }), 'A.cs') });

  it('are the same in UTF-8 and UTF-16', async () => {
    for (const bytes of [Buffer.from(text), Buffer.from(`\uFEFF${text}`), Buffer.from(`\uFEFF${text}`, 'utf16le')])
      assert.deepEqual(await shown(bytes), ['int a; // Maß', 'int b;']);
  });

  it('name the cause where a byte is in a legacy code page', async () => {
    assert.deepEqual(await shown(Buffer.from(text, 'latin1')), [
      'int a; // Ma\uFFFD  [\uFFFD is unreadable: save the file as UTF-8]',
      'int b;',
    ]);
  });
});
