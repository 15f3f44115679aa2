#pragma once

#include <vector>

#include "collector/state/Heap.h"
#include "memory/ICollector.h"

namespace Memory::Internal {

// Counts the objects of each type, the largest share of bytes first. The world must be stopped.
std::vector<TypeStats> SurveyTypes(Heap& heap, bool objects_are_whole);

}  // namespace Memory::Internal
