#include "addon.h"

static Napi::Object Initialize(Napi::Env env, Napi::Object exports) {
  sharpstep::ExportAffinity(env, exports);
  sharpstep::ExportBlockReuse(env, exports);
  sharpstep::ExportCalls(env, exports);
  sharpstep::ExportCallbacks(env, exports);
  sharpstep::ExportFaults(env, exports);
  sharpstep::ExportInterrupter(env, exports);
  sharpstep::ExportMessages(env, exports);
  sharpstep::ExportReadCache(env, exports);
  sharpstep::ExportSystem(env, exports);
  return exports;
}

NODE_API_MODULE(sharpstep, Initialize)
