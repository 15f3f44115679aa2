#pragma once

// The messages for a pointer whose target has been freed. Each names only the causes that are
// possible in this process.
namespace Memory::Internal {

void NoteScopedHeapEnded();
void NoteInexactPass();  // See cycle/HolderRescan.h.

[[noreturn, gnu::cold]] void ReportStalePointer();
[[noreturn, gnu::cold]] void ReportStaleMember();

}  // namespace Memory::Internal
