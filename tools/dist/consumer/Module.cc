#include "Module.h"

namespace {

struct Private {
  int number;
};

}  // namespace

void GetModule(Module* module) {
  using Memory::ObjectPtr;
  *module = {&Memory::GetCollector(), &Memory::Reflection::GetTypeInfo<Circle>(),
             &Memory::Reflection::GetTypeInfo<Private>(),
             [](int* destroyed) -> ObjectPtr<Shape> { return Memory::MakePtr<Circle>(destroyed); },
             [](ObjectPtr<Shape> shape) { return Memory::Cast<Circle>(shape) != nullptr; }};
}
