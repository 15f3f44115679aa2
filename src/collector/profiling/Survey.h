#pragma once

#include <vector>

#include "heap/PoolManager.h"
#include "memory/ICollector.h"

namespace Memory::Internal {

// An object under construction does not yet show where its virtual bases are.
std::vector<TypeStats> SurveyTypes(PoolManager& pools, bool objects_are_whole);

}  // namespace Memory::Internal
