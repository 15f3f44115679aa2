#include "models/harness/types/TestType.h"

#include <array>

#include "models/harness/types/Adapters.h"

namespace Models {

const TestType& TypeOf(ObjectType type) {
  static const auto types = [] {
    std::array<const TestType*, kObjectTypes> result = {};
    for (size_t i = 0; i < kObjectTypes; ++i) {
      for (const auto find : {FindClassType, FindContainerType, FindStorageType}) {
        if (result[i] == nullptr) result[i] = find(static_cast<ObjectType>(i));
      }
    }
    return result;
  }();
  return *types[static_cast<size_t>(type)];
}

}  // namespace Models
