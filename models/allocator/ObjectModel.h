#pragma once

#include <cstddef>

#include "models/allocator/Program.h"

namespace AllocatorModel {

// What kCreate must do, route by route.
struct Creation {
  std::size_t blocks = 1;   // Allocated, and then released by kDestroy, or at once if it throws.
  std::size_t objects = 1;  // Constructed, and destroyed likewise.
  std::size_t alignment = 8;
  bool throws = false;
};

inline Creation ExpectedCreation(const Operation& op) {
  const std::size_t count = op.ElementCount();
  switch (op.GetRoute()) {
    case Route::kPlain:
    case Route::kClassNew:
      return {};
    case Route::kOverAligned:
      return {.alignment = 4096};
    case Route::kSecondBase:
    case Route::kVirtualBase:
      return {.objects = 2, .alignment = 64};
    case Route::kThrowing:
      return {.throws = true};
    case Route::kClassNewAligned:
      return {.alignment = 256};
    case Route::kClassArray:
      return {.objects = count};
    case Route::kClassArrayAligned:
      return {.objects = count, .alignment = 256};
    case Route::kClassArrayThrowing:
      return {.objects = count + 1, .throws = true};
    case Route::kRaw:
    case Route::kBase:
      return {.objects = 0, .alignment = op.Alignment()};
    case Route::kVector:
      return {.blocks = count == 0 ? 0U : 1U, .objects = count, .alignment = 256};
    case Route::kTooLarge:
      return {.blocks = 0, .objects = 0, .throws = true};
  }
  return {};
}

}  // namespace AllocatorModel
