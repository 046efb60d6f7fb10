import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { findPlace } from '../../../adapter/cli/trace/places';
import { findTarget } from '../../../adapter/client/target';
import { temporaryDirectory } from '../../support';

describe('finding what to trace', () => {
  let root: string;
  const inRoot = (file: string) => path.join(root, file);
  const placeOf = (text: string, target = 'App') => findPlace(text, findTarget(inRoot(target)).sourceFolders);

  before(() => {
    root = temporaryDirectory();
    const files = {
      'Shop.sln': '',
      'App/App.csproj': '<Project Sdk="Microsoft.NET.Sdk" />',
      'App/bin/Debug/App.dll': '',
      'App/obj/Cart.cs': 'generated',
      'App/Orders/Cart.cs': 'one\r\ntwo\r\n',
      'App/Orders/Model.cs': 'one',
      'App/Users/Model.cs': 'one',
      'Web/Web.csproj': '<Project Sdk="Microsoft.NET.Sdk.Web" />',
      'Web/Prices.cs': 'one',
    };
    for (const [file, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(inRoot(file)), { recursive: true });
      fs.writeFileSync(inRoot(file), text);
    }
  });

  const found = [
    ['a bare name', 'Cart.cs:2', 'App', 'App/Orders/Cart.cs'],
    ['the end of a path', 'Users/Model.cs:1', 'App', 'App/Users/Model.cs'],
    ['a file of the project that built a dll', 'Cart.cs:1', 'App/bin/Debug/App.dll', 'App/Orders/Cart.cs'],
    ['a file of another project of the solution', 'Prices.cs:1', 'App/App.csproj', 'Web/Prices.cs'],
  ];
  for (const [what, text, target, file] of found) {
    it(`finds ${what}`, () => assert.equal(placeOf(text, target).path, inRoot(file)));
  }

  it('finds a path from the current folder', () => {
    const file = inRoot('Web/Prices.cs');
    assert.deepEqual(placeOf(`${path.relative('', file)}:1`), { path: file, line: 1 });
  });

  const refused = {
    'Model.cs:1': /Several files are called Model.cs.*\n.*Orders.Model.cs\n.*Users.Model.cs/,
    'art.cs:1': /There is no art.cs under/,
    'Cart.cs:3': /has no line 3: it ends at line 2/,
    'Cart.cs:0': /is not a place/,
    'Cart.cs': /is not a place/,
  };
  for (const [text, message] of Object.entries(refused)) {
    it(`refuses ${text}`, () => assert.throws(() => placeOf(text), message));
  }
});
