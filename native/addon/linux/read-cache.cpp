// Puts the page cache between the debugging libraries and /proc/PID/mem.
#include <unistd.h>

#include "../page-cache.h"
#include "imports.h"
#include "linux.h"

namespace sharpstep {
namespace {

ssize_t ReadCached(int file, void* buffer, std::size_t size, off64_t address) {
  const auto readPage = [file](Word start, char* page) {
    return pread64(file, page, PageCache::kPageSize, static_cast<off64_t>(start)) == ssize_t{PageCache::kPageSize};
  };
  const bool isCached = PageCache::Read(static_cast<Word>(file), static_cast<Word>(address), buffer, size, readPage);
  return isCached ? static_cast<ssize_t>(size) : pread64(file, buffer, size, address);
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

void ForgetCachedReads() { PageCache::ForgetAll(); }

void ExportReadCache(Napi::Env env, Napi::Object exports) {
  exports.Set("cacheReads", Napi::Function::New<CacheReads>(env));
}

}  // namespace sharpstep
