#pragma once

#include "memory/ICollector.h"

namespace Memory::Internal {

// The modes that MEMORY_STRESS names. Stops the program if it names anything else.
Stress StressFromEnvironment();

inline bool IsAnyOn(const Stress& stress) {
  return stress.move_all || stress.always_collect || stress.smallest_steps || stress.verify;
}

inline Stress operator|(const Stress& left, const Stress& right) {
  return {left.move_all || right.move_all, left.always_collect || right.always_collect,
          left.smallest_steps || right.smallest_steps, left.verify || right.verify};
}

}  // namespace Memory::Internal
