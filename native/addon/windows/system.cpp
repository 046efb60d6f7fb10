// What the adapter needs of Windows before it can call Win32 functions by their addresses.
#include <windows.h>

#include <string>

#include "read-cache.h"

namespace sharpstep {
namespace {

Napi::Value OpenLibrary(const Napi::CallbackInfo& info) {
  const std::u16string file = info[0].As<Napi::String>();
  // A bare name is the system's. No library is ever taken from the working folder.
  const bool hasFolder = file.find(u'\\') != file.npos;
  const DWORD search = LOAD_LIBRARY_SEARCH_SYSTEM32 | (hasFolder ? LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR : 0);
  const HMODULE library = LoadLibraryExW(reinterpret_cast<const wchar_t*>(file.c_str()), nullptr, search);
  if (library == nullptr) throw Napi::Error::New(info.Env(), "Windows error " + std::to_string(GetLastError()));
  return FromWord(info.Env(), reinterpret_cast<Word>(library));
}

Napi::Value FindExport(const Napi::CallbackInfo& info) {
  const std::string name = info[1].As<Napi::String>();
  const FARPROC address = GetProcAddress(reinterpret_cast<HMODULE>(ToWord(info[0])), name.c_str());
  return FromWord(info.Env(), reinterpret_cast<Word>(address));
}

void ExitNow(const Napi::CallbackInfo& info) {
  TerminateProcess(GetCurrentProcess(), info[0].As<Napi::Number>().Uint32Value());
}

}  // namespace

void ExportSystem(Napi::Env env, Napi::Object exports) {
  // The runtime's threads may call back at any time, so the code must outlive the worker that loaded it.
  HMODULE self = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<const wchar_t*>(&ExportSystem), &self);

  exports.Set("openLibrary", Napi::Function::New<OpenLibrary>(env));
  exports.Set("findExport", Napi::Function::New<FindExport>(env));
  exports.Set("exitNow", Napi::Function::New<ExitNow>(env));
  ExportReadCache(env, exports);
}

}  // namespace sharpstep
