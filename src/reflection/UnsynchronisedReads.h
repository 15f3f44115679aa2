#pragma once

#include "memory/Build.h"

#if MEMORY_TSAN
// NOLINTBEGIN(readability-identifier-naming): ThreadSanitizer's own names.
extern "C" void AnnotateIgnoreReadsBegin(const char* file, int line);
extern "C" void AnnotateIgnoreReadsEnd(const char* file, int line);
// NOLINTEND(readability-identifier-naming)
#endif

namespace Memory::Reflection::Detail {

// Tells ThreadSanitizer that the reads in this scope only feed an estimate, and may race.
struct UnsynchronisedReads {
#if MEMORY_TSAN
  UnsynchronisedReads() { AnnotateIgnoreReadsBegin(__FILE__, __LINE__); }
  ~UnsynchronisedReads() { AnnotateIgnoreReadsEnd(__FILE__, __LINE__); }
#endif
};

}  // namespace Memory::Reflection::Detail
