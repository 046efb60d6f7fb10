// A URL that a stranger has chosen must not reach what only this machine can: its own services, its network, or the
// metadata service of its cloud.
import { promises as dns, type LookupAddress } from 'node:dns';
import { BlockList, isIP, isIPv6, type LookupFunction } from 'node:net';

function listOf(subnets: string[]): BlockList {
  const list = new BlockList();
  for (const [address = '', bits] of subnets.map((subnet) => subnet.split('/')))
    list.addSubnet(address, Number(bits), isIPv6(address) ? 'ipv6' : 'ipv4');
  return list;
}

/** What IANA's registries mark as not globally reachable, with multicast and the tunnels that embed another address. */
const reserved = listOf([
  ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '172.16.0.0/12', '192.0.0.0/24'],
  ...['192.0.2.0/24', '192.88.99.0/24', '192.168.0.0/16', '198.18.0.0/15', '198.51.100.0/24', '203.0.113.0/24'],
  ...['224.0.0.0/3', '2001::/23', '2001:db8::/32', '2002::/16', '3fff::/20'],
  // Azure's virtual machines reach their host under this public address.
  '168.63.129.16/32',
]);
const globalIPv6 = listOf(['2000::/3']);

export function isPublicAddress(address: string): boolean {
  if (isIPv6(address)) return globalIPv6.check(address, 'ipv6') && !reserved.check(address, 'ipv6');
  return isIP(address) === 4 && !reserved.check(address);
}

export const notPublicCode = 'ENOTPUBLIC';

/** Fails unless each address of the host is public. An address stands for itself. */
export async function publicAddressesOf(host: string): Promise<LookupAddress[]> {
  const addresses = await dns.lookup(host.replace(/^\[|\]$/g, ''), { all: true });
  if (addresses.every(({ address }) => isPublicAddress(address))) return addresses;
  throw Object.assign(new Error(`${host} is not public`), { code: notPublicCode });
}

/** For the connection itself, as a name can give another address each time that it is looked up. */
export const publicLookup: LookupFunction = (host, { all }, done) => {
  publicAddressesOf(host).then(
    (addresses) => (all ? done(null, addresses) : done(null, addresses[0]?.address ?? '', addresses[0]?.family)),
    (error: Error) => done(error, ''),
  );
};
