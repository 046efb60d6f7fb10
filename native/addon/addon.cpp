#include "addon.h"

static Napi::Object Initialize(Napi::Env env, Napi::Object exports) {
  sharpstep::ExportCalls(env, exports);
  sharpstep::ExportCallbacks(env, exports);
  sharpstep::ExportDataTarget(env, exports);
  sharpstep::ExportSystem(env, exports);
  return exports;
}

NODE_API_MODULE(sharpstep, Initialize)
