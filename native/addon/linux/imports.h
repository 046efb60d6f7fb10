#pragma once

#include <string_view>

namespace sharpstep {

// Makes the loaded library with this file name call `replacement` in place of the function that it imports as `symbol`.
// Returns false if it has no such import.
bool RedirectImport(std::string_view library, std::string_view symbol, void* replacement);

}  // namespace sharpstep
