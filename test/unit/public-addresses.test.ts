import assert from 'node:assert/strict';
import { paths } from '../../adapter/platform/windows/paths';
import { isPublicAddress, notPublicCode, publicLookup } from '../../adapter/symbols/http/public-addresses';
import { transfer } from '../../adapter/symbols/http/transfer';
import type { UrlRules } from '../../adapter/symbols/wildcard';
import { serveDirectly, WebServer, withStatus } from '../support/web-server';

// These are only classified. The tests below connect to nothing but their own servers.
describe('an address', () => {
  it('is public only outside the reserved ranges', () => {
    const open = '1.1.1.1 9.255.255.255 11.0.0.0 100.128.0.0 172.32.0.1 192.169.0.1 223.1.1.1 2606:4700::1 2a00::1';
    const reserved = [
      '0.0.0.0 127.0.0.1 127.255.0.9 10.1.2.3 100.64.0.1 169.254.169.254 172.16.0.1 172.31.255.255 192.168.1.1',
      '192.0.0.192 198.18.0.1 168.63.129.16 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 fd00:ec2::254 ff02::1',
      '::ffff:127.0.0.1 ::ffff:a00:1 ::7f00:1 64:ff9b::a00:1 2002:7f00:1:: 2001::1 example.com',
    ].join(' ');
    assert.deepEqual(`${open} ${reserved}`.split(' ').filter(isPublicAddress), open.split(' '));
  });
});

describe('a path on Windows', () => {
  it('counts as remote in each spelling that can name a computer', () => {
    const remote = [
      '\\\\host\\share\\a.dll',
      '//host/share',
      '\\/host/share',
      '\\\\?\\UNC\\host\\share',
      '\\??\\UNC\\host\\share',
    ];
    assert.deepEqual(
      [...remote, 'C:\\app\\a.dll', '/app/a.dll', 'a.dll'].filter((file) => paths.isRemote?.(file)),
      remote,
    );
  });
});

describe('a URL from a dump', () => {
  let server: WebServer;
  beforeEach(async () => (server = await serveDirectly('text')));

  const get = async (url: string, rules: UrlRules = {}) => {
    const order = { url, headers: {}, privateHeaders: {}, rules, seconds: 3600, megabytes: 1, isUntrusted: true };
    const result = await transfer(order, () => undefined);
    return result.kind === 'body' ? result.bytes.toString() : result.reason;
  };
  const refusal = /is a private address.*"sourceLinkOptions"/;

  it('does not reach loopback, however it is spelled', async () => {
    for (const host of ['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])
      assert.match(await get(`${server.url.replace('127.0.0.1', host)}/a`), refusal, host);
    assert.deepEqual(server.requests, []);
  });

  it('reaches a host that a rule allows by name, and none that a star allows', async () => {
    for (const pattern of ['*', 'http://*', 'http://127.0.0.1*'])
      assert.match(await get(`${server.url}/a`, { [pattern]: { enabled: true } }), refusal, pattern);
    assert.equal(await get(`${server.url}/a`, { [`${server.url}/*`]: { enabled: true } }), 'text');
  });

  it('is not redirected to loopback', async () => {
    const allowed = await new WebServer().start();
    allowed.otherwise = withStatus(302, { location: `${server.url}/a` });
    assert.match(await get(`${allowed.url}/a`, { [`${allowed.url}/*`]: { enabled: true } }), refusal);
    assert.deepEqual([allowed.requests.length, server.requests], [1, []]);
  });

  it('does not reach loopback through a proxy', async () => {
    const proxy = await new WebServer().start();
    process.env = { ...process.env, no_proxy: '', NO_PROXY: '', http_proxy: proxy.url, npm_config_no_proxy: '' };
    assert.match(await get(`${server.url}/a`), refusal);
    assert.deepEqual([proxy.requests, server.requests], [[], []]);
  });

  it('is checked again as the connection is made', async () => {
    const error = await new Promise<NodeJS.ErrnoException | null>((resolve) => publicLookup('localhost', {}, resolve));
    assert.equal(error?.code, notPublicCode);
  });
});
