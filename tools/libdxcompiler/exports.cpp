// The two functions that libdxcompiler and libdxil export.
#include "classes.h"

using namespace dxkiln::dxc;

#ifdef _WIN32
#define EXPORTED extern "C"
#else
#define EXPORTED extern "C" __attribute__((visibility("default")))
#endif

EXPORTED Status DxcCreateInstance(const Guid &classId, const Guid &id, void **object) {
  for (const Class &offered : offeredClasses())
    if (offered.id == classId)
      return offered.create()->QueryInterface(id, object);
  return refuse(Status::UnknownClass, object);
}

/// Our objects take their memory from the C++ runtime, whatever allocator is offered.
EXPORTED Status DxcCreateInstance2(IMalloc *, const Guid &classId, const Guid &id, void **object) {
  return DxcCreateInstance(classId, id, object);
}
