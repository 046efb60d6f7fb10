// The runtime's debugging library reads the program's memory a few bytes at a time, with a system call for each: over a
// thousand for one frame. Each system's folder redirects those reads here, where they are served from whole pages. A
// page is kept only for one call of ours into the library, or one event that it handles, and not past any message to or
// from the program, which may change memory.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <memory>

namespace sharpstep {

// One for each thread.
class PageCache {
 public:
  static constexpr std::size_t kPageSize = 4096;

  static void ForgetAll() { generation_++; }

  // `source` tells processes apart, and `readPage(start, page)` tells whether it could. After false, the caller makes
  // the read itself.
  template <typename ReadPage>
  static bool Read(std::uintptr_t source, std::uintptr_t address, void* buffer, std::size_t size, ReadPage readPage) {
    const std::size_t offset = address % kPageSize;
    if (size > kPageSize - offset) return false;

    thread_local const std::unique_ptr<PageCache> cache(new PageCache);
    const Tag wanted{generation_, address - offset, source};
    const std::size_t index = address / kPageSize % kPages;
    if (cache->tags_[index] != wanted) {
      cache->tags_[index] = {};
      if (!readPage(wanted.start, cache->pages_[index].data())) return false;
      cache->tags_[index] = wanted;
    }
    std::memcpy(buffer, cache->pages_[index].data() + offset, size);
    return true;
  }

 private:
  static constexpr std::size_t kPages = 127;

  struct Tag {
    std::uint64_t generation = 0;
    std::uintptr_t start = 0;
    std::uintptr_t source = 0;

    bool operator==(const Tag&) const = default;
  };

  static inline std::atomic<std::uint64_t> generation_{1};

  std::array<Tag, kPages> tags_;
  std::array<std::array<char, kPageSize>, kPages> pages_;
};

}  // namespace sharpstep
