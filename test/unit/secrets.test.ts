import assert from 'node:assert/strict';
import { OutputLog } from '../../adapter/mcp/output-log';
import { maskSecrets, maskValue, namesSecret } from '../../adapter/wire/secrets';

// Made from parts, so that no scanner takes this file for a leak.
const filler = (length: number) => 'aB3dE5gH7j'.repeat(10).slice(0, length);
const edge = (which: string) => `-----${which} RSA PRIVATE KEY-----`;

describe('masking', () => {
  const masked: [string, string][] = [
    ['Server=db;User Id=sa;Password=hunter two;Encrypt=true', 'Server=db;User Id=sa;Password=[hidden];Encrypt=true'],
    ['"Host=db; pwd=a&b\\\\c"', '"Host=db; pwd=[hidden]"'],
    ["Password='a;b';Host=db", 'Password=[hidden];Host=db'],
    ['Driver=x;Pwd={a;b};Uid=me', 'Driver=x;Pwd=[hidden];Uid=me'],
    ['"Host=db;Password=\\"a;b\\";Port=1"', '"Host=db;Password=[hidden];Port=1"'],
    ['cache:6379,password=swordfish and on', 'cache:6379,password=[hidden] and on'],
    [`AccountName=shop;AccountKey=${filler(40)}==;Suffix=x`, 'AccountName=shop;AccountKey=[hidden];Suffix=x'],
    ['postgres://shop:s3cret@db:5432/shop', 'postgres://shop:[hidden]@db:5432/shop'],
    ['GET /a?page=2&access_token=abc&size=9', 'GET /a?page=2&access_token=[hidden]&size=9'],
    ['app --password swordfish --port 80', 'app --password [hidden] --port 80'],
    ['{"user":"ann","password":"sword fish"}', '{"user":"ann","password":"[hidden]"}'],
    ['"{\\"password\\":\\"fish\\",\\"n\\":1}"', '"{\\"password\\":\\"[hidden]\\",\\"n\\":1}"'],
    ['Login { User = "ann", Password = "fish" }', 'Login { User = "ann", Password = "[hidden]" }'],
    ['Authorization: Basic YW5uOmZpc2g=\nHost: shop', 'Authorization: Basic [hidden]\nHost: shop'],
    ['"Authorization: Token abc\\r\\nHost: shop"', '"Authorization: Token [hidden]\\r\\nHost: shop"'],
    ['{[Authorization, Bearer abc]}', '{[Authorization, Bearer [hidden]]}'],
    ['["Authorization"] = "opaque"', '["Authorization"] = "[hidden]"'],
    ['Set-Cookie: sid=abc; HttpOnly', 'Set-Cookie: [hidden]'],
    ['sent Bearer abc123def', 'sent Bearer [hidden]'],
    [`"eyJ${filler(17)}.eyJ${filler(20)}.${filler(43)}"`, '"[hidden]"'],
    [`a ghp_${filler(36)} b`, 'a [hidden] b'],
    [`AKIA${filler(16).toUpperCase()}`, '[hidden]'],
    [`sk-${filler(40)} sk_live_${filler(24)} xoxb-${filler(30)}`, '[hidden] [hidden] [hidden]'],
    [
      `${edge('BEGIN')}\n${filler(64)}\nab==\n${edge('END')}\nok`,
      `${edge('BEGIN')}\n[hidden]\n[hidden]\n${edge('END')}\nok`,
    ],
    [`"${edge('BEGIN')}\\n${filler(64)}\\nab…"`, `"${edge('BEGIN')}[hidden]…"`],
  ];
  it('hides each kind of credential, and changes nothing the second time', () => {
    for (const [text, expected] of masked) {
      assert.equal(maskSecrets(text), expected);
      assert.equal(maskSecrets(expected), expected);
    }
  });

  it('hides one that comes in pieces of output, at every moment', () => {
    const log = new OutputLog(true);
    const pieces = [
      'Host=db;Pass',
      'word=swor',
      'dfish;Port=1\n',
      `${edge('BEGIN')}\n${filler(64)}\n`,
      `${filler(64)}\n`,
    ];
    for (const piece of [...pieces, `${edge('END')}\nok\n`]) {
      log.add(maskSecrets(piece));
      assert.doesNotMatch(log.from(0, 1000).text, /swor[^d]|fish|aB3/);
    }
    assert.match(log.from(0, 1000).text, /^Host=db;Password=\[hidden\];Port=1\n.*ok\n$/s);
  });

  it('leaves code and prose', () => {
    const plain = [
      'var password = ReadPassword();',
      'if (password==other) Use(password=>1);',
      'var text = "Password=" + word + ";";',
      '$"Host=db;Password={word}"',
      'Bearer authentication has failed. Basic Information follows.',
      'Authorization: failed for this user',
      'Cookie: chocolate chip',
      'PWD=/home/ann',
      'http://localhost:5000/a@b task-runner-with-a-very-long-name',
      'd3b07384-d113-4ec4-a1b2-0123456789ab 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08',
    ];
    for (const text of plain) assert.equal(maskSecrets(text), text);
  });

  it('goes by the name of a variable, a key or an expression, and leaves what only measures it', () => {
    const secret = [
      '["Authorization"]',
      'request.Headers.Cookie.ToString()',
      'Cookies["sid"]',
      '_apiKey',
      'h["cookie"][0]',
    ];
    const plain = ['token', 'cookie', 'password.Length', 'passwordRules', 'password == "x"', 'cancellationToken'];
    assert.deepEqual(
      [...secret, ...plain].filter((name) => namesSecret(name)),
      secret,
    );
    const values = ['"Bearer abc"', '{abc}', '""', 'null', 'Count = 2', '{string[1]}'];
    assert.deepEqual(
      values.map((value) => maskValue(value, 'string[]')),
      ['"Bearer [hidden]"', '{[hidden]}', ...values.slice(2)],
    );
  });
});
