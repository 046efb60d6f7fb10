// Stands in for arm64's `dotnet` command, which no runtime pack has. Programs go to the emulated runtime. The SDK's
// commands go to this machine's SDK, which runs at full speed.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string_view>

namespace {

bool IsForRuntime(std::string_view command) {
  return command == "exec" || command == "--list-runtimes" || command == "--roll-forward" || command.ends_with(".dll");
}

int RunSdk(char** argv) {
  // The SDK's app host is for x64. Without one, a project runs by this command.
  setenv("UseAppHost", "false", 0);
  unsetenv("DOTNET_ROOT");
  const char* sdk = std::getenv("SHARPSTEP_EMULATOR_SDK");
  if (sdk != nullptr) execv(sdk, argv);
  std::fputs("This machine's .NET SDK could not be run.\n", stderr);
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2 || !IsForRuntime(argv[1])) return RunSdk(argv);
  const auto self = std::filesystem::read_symlink("/proc/self/exe");
  const auto root = self.parent_path();
  const auto resolver = std::filesystem::directory_iterator(root / "host" / "fxr")->path() / "libhostfxr.so";
  using Main = int (*)(int, char**, const char* host, const char* root, const char* app);
  void* library = dlopen(resolver.c_str(), RTLD_LAZY);
  const auto run = library ? reinterpret_cast<Main>(dlsym(library, "hostfxr_main_startupinfo")) : nullptr;
  if (run != nullptr) return run(argc, argv, self.c_str(), root.c_str(), (root / "dotnet.dll").c_str());
  std::fprintf(stderr, "%s\n", dlerror());
  return 1;
}
