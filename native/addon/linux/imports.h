#pragma once

#include <cstdint>
#include <string_view>

namespace sharpstep {

struct CodeRange {
  std::uintptr_t start = 0;
  std::uintptr_t size = 0;

  bool Contains(std::uintptr_t address) const { return address - start < size; }
};

// Where the instructions of the loaded library with this file name lie. Empty if there is no such library.
CodeRange CodeOf(std::string_view library);

// Makes the loaded library with this file name call `replacement` in place of the function that it imports as `symbol`.
// Returns false if it has no such import.
bool RedirectImport(std::string_view library, std::string_view symbol, void* replacement);

}  // namespace sharpstep
