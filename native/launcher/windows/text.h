#pragma once

#include <windows.h>

#include <string>
#include <string_view>
#include <vector>

namespace launcher {

std::wstring widen(std::string_view text, UINT codePage = CP_UTF8);
std::string narrow(std::wstring_view text);

// Quotes so that the C runtime and .NET give the program these very arguments.
std::wstring commandLineOf(const std::vector<std::string>& arguments);
std::wstring environmentBlockOf(const std::vector<std::string>& variables);

}  // namespace launcher
