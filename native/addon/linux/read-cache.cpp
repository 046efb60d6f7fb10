// The runtime's debugging library reads the program's memory a few bytes at a time, with a system call for each: over a
// thousand for one frame. Here those reads are served from whole pages. A page is kept only for one call of ours into
// the library, or one event that it handles, and not past any message to or from the program, which may change memory.
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>
#include <memory>

#include "imports.h"
#include "linux.h"

namespace sharpstep {
namespace {

constexpr std::size_t kPageSize = 4096;
constexpr std::size_t kPages = 127;

std::atomic<std::uint64_t> generation{1};

struct Tag {
  std::uint64_t generation = 0;
  off64_t start = 0;
  int file = -1;

  bool operator==(const Tag&) const = default;
};

struct Cache {
  std::array<Tag, kPages> tags;
  std::array<std::array<char, kPageSize>, kPages> pages;
};

ssize_t ReadCached(int file, void* buffer, std::size_t size, off64_t address) {
  const std::size_t offset = static_cast<std::size_t>(address) % kPageSize;
  if (address < 0 || size > kPageSize - offset) return pread64(file, buffer, size, address);

  thread_local const std::unique_ptr<Cache> cache(new Cache);
  const Tag wanted{generation, address - static_cast<off64_t>(offset), file};
  const std::size_t index = static_cast<std::size_t>(address) / kPageSize % kPages;
  if (cache->tags[index] != wanted) {
    cache->tags[index] = {};
    if (pread64(file, cache->pages[index].data(), kPageSize, wanted.start) != static_cast<ssize_t>(kPageSize)) {
      return pread64(file, buffer, size, address);
    }
    cache->tags[index] = wanted;
  }
  std::memcpy(buffer, cache->pages[index].data() + offset, size);
  return static_cast<ssize_t>(size);
}

ssize_t Receive(int file, void* buffer, std::size_t size) {
  const ssize_t result = read(file, buffer, size);
  ForgetCachedReads();
  return result;
}

ssize_t Send(int file, const void* buffer, std::size_t size) {
  ForgetCachedReads();
  return WriteMessage(file, buffer, size);
}

// The reads are redirected last, so a library that lacks any of these imports simply goes uncached.
Napi::Value CacheReads(const Napi::CallbackInfo& info) {
  const std::string messenger = info[0].As<Napi::String>();
  const std::string reader = info[1].As<Napi::String>();
  const auto cacheReadsOf = [](const std::string& library) {
    return RedirectImport(library, "pread64", reinterpret_cast<void*>(&ReadCached));
  };
  // Up to .NET 10, mscordbi (the messenger) reads through the data access library (the reader). Later it reads by
  // itself.
  const bool isCached = RedirectImport(messenger, "read", reinterpret_cast<void*>(&Receive)) &&
                        RedirectImport(messenger, "write", reinterpret_cast<void*>(&Send)) &&
                        (cacheReadsOf(messenger) || cacheReadsOf(reader));
  return Napi::Boolean::New(info.Env(), isCached);
}

}  // namespace

void ForgetCachedReads() { generation++; }

void ExportReadCache(Napi::Env env, Napi::Object exports) {
  exports.Set("cacheReads", Napi::Function::New<CacheReads>(env));
}

}  // namespace sharpstep
