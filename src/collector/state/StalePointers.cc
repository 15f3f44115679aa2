#include "collector/state/StalePointers.h"

#include <atomic>

#include "heap/Platform.h"

namespace Memory::Internal {
namespace {

constinit std::atomic<bool> a_scoped_heap_has_ended = false;
constinit std::atomic<bool> a_pass_was_inexact = false;

[[noreturn]] void Report(std::string_view what) {
  Fatal({what, " It was kept where the collector could not see it at a safe point",
         a_scoped_heap_has_ended ? ", or it has outlived its ScopedHeap" : "",
         ". Keep it in a RootPtr, in a local, or in a member that MEMORY_REFLECT lists.",
         kChecked ? "" : " The checked build finds such a copy sooner.",
         a_pass_was_inexact ? " Or its standard container was moved between objects through raw "
                              "pointers; reach the receiving object through a managed pointer."
                            : ""});
}

}  // namespace

void NoteScopedHeapEnded() { a_scoped_heap_has_ended.store(true, std::memory_order_relaxed); }
void NoteInexactPass() { a_pass_was_inexact.store(true, std::memory_order_relaxed); }

void ReportStalePointer() { Report("a stale ObjectPtr was used: its target has been freed."); }

void ReportStaleMember() {
  Report("a managed object holds a stale ObjectPtr, whose target has been freed.");
}

}  // namespace Memory::Internal
