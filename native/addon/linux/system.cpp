// What the adapter needs of Linux and Node does not offer.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "linux.h"

namespace sharpstep {
namespace {

std::string ToString(const Napi::Value& value) { return value.As<Napi::String>(); }

Napi::Value OpenLibrary(const Napi::CallbackInfo& info) {
  void* library = dlopen(ToString(info[0]).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Napi::Error::New(info.Env(), dlerror());
  return FromWord(info.Env(), reinterpret_cast<Word>(library));
}

Napi::Value FindExport(const Napi::CallbackInfo& info) {
  void* address = dlsym(reinterpret_cast<void*>(ToWord(info[0])), ToString(info[1]).c_str());
  return FromWord(info.Env(), reinterpret_cast<Word>(address));
}

void SetEnvironment(const Napi::CallbackInfo& info) { setenv(ToString(info[0]).c_str(), ToString(info[1]).c_str(), 1); }

void ExitNow(const Napi::CallbackInfo& info) { _exit(info[0].As<Napi::Number>().Int32Value()); }

}  // namespace

void ExportSystem(Napi::Env env, Napi::Object exports) {
  exports.Set("openLibrary", Napi::Function::New<OpenLibrary>(env));
  exports.Set("findExport", Napi::Function::New<FindExport>(env));
  exports.Set("setEnvironment", Napi::Function::New<SetEnvironment>(env));
  exports.Set("exitNow", Napi::Function::New<ExitNow>(env));
  ExportAffinity(env, exports);
  ExportBlockReuse(env, exports);
  ExportFaults(env, exports);
  ExportInterrupter(env, exports);
  ExportMessages(env, exports);
  ExportReadCache(env, exports);
}

void BeforeNativeCall() { ForgetCachedReads(); }

}  // namespace sharpstep
