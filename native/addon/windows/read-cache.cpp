// Puts the page cache between mscordbi.dll and ReadProcessMemory. The library talks to the program by writing its
// memory, by events and by native debug events, so each of those empties the cache.
#include "read-cache.h"

#include <windows.h>

#include <cstring>

#include "../page-cache.h"

namespace sharpstep {
namespace {

// The entry of the library's import table that it calls the function through, or null.
Word* ImportOf(Word library, const char* name) {
  const auto at = [library]<typename Type>(Type*, Word offset) { return reinterpret_cast<Type*>(library + offset); };
  const auto* headers = at(PIMAGE_NT_HEADERS{}, at(PIMAGE_DOS_HEADER{}, 0)->e_lfanew);
  const DWORD directory = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  for (const auto* imported = at(PIMAGE_IMPORT_DESCRIPTOR{}, directory); imported->Name != 0; imported++) {
    Word* entry = at(static_cast<Word*>(nullptr), imported->FirstThunk);
    for (const Word* each = at(entry, imported->OriginalFirstThunk); *each != 0; each++, entry++) {
      if (!IMAGE_SNAP_BY_ORDINAL(*each) && std::strcmp(at(PIMAGE_IMPORT_BY_NAME{}, *each)->Name, name) == 0)
        return entry;
    }
  }
  return nullptr;
}

template <typename Function>
bool Redirect(Word library, const char* name, Function* replacement) {
  Word* entry = ImportOf(library, name);
  DWORD protection = 0;
  if (entry == nullptr || !VirtualProtect(entry, sizeof *entry, PAGE_READWRITE, &protection)) return false;
  *entry = reinterpret_cast<Word>(replacement);
  VirtualProtect(entry, sizeof *entry, protection, &protection);
  return true;
}

// Calls the function, and empties the cache before and after. None has more than five arguments, or other than
// integers.
template <auto* Function>
Word Forgetting(Word a, Word b, Word c, Word d, Word e) {
  PageCache::ForgetAll();
  const Word result =
      reinterpret_cast<Word (*)(Word, Word, Word, Word, Word)>(reinterpret_cast<Word>(*Function))(a, b, c, d, e);
  PageCache::ForgetAll();
  return result;
}

BOOL ReadCached(HANDLE process, const void* address, void* buffer, SIZE_T size, SIZE_T* count) {
  const auto readPage = [process](Word start, char* page) {
    return ReadProcessMemory(process, reinterpret_cast<const void*>(start), page, PageCache::kPageSize, nullptr) != 0;
  };
  if (!PageCache::Read(reinterpret_cast<Word>(process), reinterpret_cast<Word>(address), buffer, size, readPage)) {
    return ReadProcessMemory(process, address, buffer, size, count);
  }
  if (count != nullptr) *count = size;
  return TRUE;
}

#define FORGETS(name)                                       \
  [library] {                                               \
    static const auto original = &name;                     \
    return Redirect(library, #name, Forgetting<&original>); \
  }()

// The reads are redirected last, so a library that lacks any of these imports simply goes uncached.
Napi::Value CacheReads(const Napi::CallbackInfo& info) {
  const Word library = reinterpret_cast<Word>(GetModuleHandleA(info[0].As<Napi::String>().Utf8Value().c_str()));
  const bool isCached = library != 0 && FORGETS(WriteProcessMemory) && FORGETS(SetEvent) && FORGETS(Sleep) &&
                        FORGETS(WaitForSingleObject) && FORGETS(WaitForSingleObjectEx) &&
                        FORGETS(WaitForMultipleObjectsEx) && FORGETS(WaitForDebugEvent) &&
                        FORGETS(ContinueDebugEvent) && Redirect(library, "ReadProcessMemory", ReadCached);
  return Napi::Boolean::New(info.Env(), isCached);
}

}  // namespace

void BeforeNativeCall() { PageCache::ForgetAll(); }

void ExportReadCache(Napi::Env env, Napi::Object exports) {
  exports.Set("cacheReads", Napi::Function::New<CacheReads>(env));
}

}  // namespace sharpstep
