// Some versions of the runtime's debugging library map a block of 4 MiB after every resume, fill it and unmap it. The
// thousand page faults cost ten times as much as the event itself, so here the block is kept, cleared and given back.
#include <sys/mman.h>

#include <atomic>
#include <cstring>
#include <string>

#include "imports.h"
#include "linux.h"

namespace sharpstep {
namespace {

constexpr std::size_t kBlockSize = 4 << 20;
constexpr int kAnonymous = MAP_PRIVATE | MAP_ANONYMOUS;

// The last block that was handed out, and one that has come back.
std::atomic<void*> lent{nullptr};
std::atomic<void*> spare{nullptr};

void* Map(void* address, std::size_t size, int protection, int flags, int file, off64_t offset) {
  if (address != nullptr || size != kBlockSize || flags != kAnonymous) {
    return mmap64(address, size, protection, flags, file, offset);
  }
  // A spare block stays writable: the library asks for that next, and each change would visit every page.
  void* block = spare.exchange(nullptr);
  if (block != nullptr) {
    std::memset(block, 0, size);
  } else {
    block = mmap64(nullptr, size, PROT_READ | PROT_WRITE, flags, file, offset);
  }
  lent = block;
  return block;
}

int Unmap(void* block, std::size_t size) {
  void* expected = block;
  if (size != kBlockSize || !lent.compare_exchange_strong(expected, nullptr) ||
      mprotect(block, size, PROT_READ | PROT_WRITE) != 0) {
    return munmap(block, size);
  }
  void* older = spare.exchange(block);
  return older == nullptr ? 0 : munmap(older, size);
}

void ReuseBlocks(const Napi::CallbackInfo& info) {
  const std::string library = info[0].As<Napi::String>();
  if (RedirectImport(library, "mmap64", reinterpret_cast<void*>(&Map))) {
    RedirectImport(library, "munmap", reinterpret_cast<void*>(&Unmap));
  }
}

}  // namespace

void ExportBlockReuse(Napi::Env env, Napi::Object exports) {
  exports.Set("reuseBlocks", Napi::Function::New<ReuseBlocks>(env));
}

}  // namespace sharpstep
