/** For the adapter: glibc overwrites what is freed, so that a use of it crashes at once, also in the runtime's library. */
export const spoiledHeap = { env: { GLIBC_TUNABLES: 'glibc.malloc.perturb=165:glibc.malloc.tcache_count=0' } };
