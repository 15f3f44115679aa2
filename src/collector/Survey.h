#pragma once

#include <vector>

#include "heap/PoolManager.h"
#include "memory/ICollector.h"

namespace Memory::Internal {

std::vector<TypeStats> SurveyTypes(PoolManager& pools);

}  // namespace Memory::Internal
