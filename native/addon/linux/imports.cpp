#include "imports.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <span>

namespace sharpstep {
namespace {

struct Search {
  std::string_view name;
  dl_phdr_info found{};
};

int Visit(dl_phdr_info* library, std::size_t, void* data) {
  auto& search = *static_cast<Search*>(data);
  const std::string_view path(library->dlpi_name);
  if (path.substr(path.rfind('/') + 1) != search.name) return 0;
  search.found = *library;
  return 1;
}

const Elf64_Phdr* Segment(const dl_phdr_info& library, Elf64_Word type) {
  for (const auto& segment : std::span(library.dlpi_phdr, library.dlpi_phnum)) {
    if (segment.p_type == type) return &segment;
  }
  return nullptr;
}

// The address of the symbol's GOT entry, or 0.
std::uintptr_t SlotOf(const dl_phdr_info& library, std::string_view symbol) {
  const Elf64_Phdr* dynamic = Segment(library, PT_DYNAMIC);
  if (dynamic == nullptr) return 0;
  const auto valueOf = [&](Elf64_Sxword tag) -> std::uintptr_t {
    for (auto* entry = reinterpret_cast<Elf64_Dyn*>(library.dlpi_addr + dynamic->p_vaddr); entry->d_tag; entry++) {
      if (entry->d_tag == tag) return entry->d_un.d_val;
    }
    return 0;
  };
  // glibc has turned these offsets into addresses; other loaders leave them.
  const auto addressOf = [&](Elf64_Sxword tag) {
    return valueOf(tag) < library.dlpi_addr ? valueOf(tag) + library.dlpi_addr : valueOf(tag);
  };
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(addressOf(DT_SYMTAB));
  const auto* names = reinterpret_cast<const char*>(addressOf(DT_STRTAB));
  const auto* first = reinterpret_cast<const Elf64_Rela*>(addressOf(DT_JMPREL));
  for (const auto& relocation : std::span(first, valueOf(DT_PLTRELSZ) / sizeof(Elf64_Rela))) {
    if (symbol == names + symbols[ELF64_R_SYM(relocation.r_info)].st_name) {
      return library.dlpi_addr + relocation.r_offset;
    }
  }
  return 0;
}

}  // namespace

CodeRange CodeOf(std::string_view name) {
  Search search{name};
  dl_iterate_phdr(Visit, &search);
  for (const auto& segment : std::span(search.found.dlpi_phdr, search.found.dlpi_phnum)) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) {
      return {search.found.dlpi_addr + segment.p_vaddr, segment.p_memsz};
    }
  }
  return {};
}

bool RedirectImport(std::string_view name, std::string_view symbol, void* replacement) {
  Search search{name};
  const std::uintptr_t slot = dl_iterate_phdr(Visit, &search) ? SlotOf(search.found, symbol) : 0;
  if (slot == 0) return false;

  // RELRO: the loader has made those pages read-only that lie wholly inside the segment.
  const auto pageSize = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  const Elf64_Phdr* sealed = Segment(search.found, PT_GNU_RELRO);
  const std::uintptr_t sealedEnd = sealed ? search.found.dlpi_addr + sealed->p_vaddr + sealed->p_memsz : 0;
  const bool isSealed = slot < sealedEnd - sealedEnd % pageSize;
  void* page = reinterpret_cast<void*>(slot - slot % pageSize);
  if (isSealed && mprotect(page, pageSize, PROT_READ | PROT_WRITE) != 0) return false;
  *reinterpret_cast<void**>(slot) = replacement;
  if (isSealed) mprotect(page, pageSize, PROT_READ);
  return true;
}

}  // namespace sharpstep
