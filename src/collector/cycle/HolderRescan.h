#pragma once

#include <cstdint>

#include "collector/cycle/Marker.h"
#include "collector/cycle/Worklist.h"

namespace Memory::Internal {

// Moving or swapping a standard container runs no code of ours, so pointers can pass from a white
// holder to a black one unseen. Once nothing is grey, this traces the black holders again.
//
// A pass that fits in one pause is exact. Where the holders are too many for that:
//
// - A young cycle keeps every remembered target instead, which is exact too.
// - A full cycle goes on in later steps. The access barrier logs each holder that the program
// makes,
//   or reaches through a managed pointer. The log is traced before the pass, and at each step from
//   then on. So if the pass finds anything, the program moves containers through raw pointers, and
//   from then on every pass is exact, however long it takes.
class HolderRescan {
 public:
  HolderRescan(Heap& heap, Marker& marker) : heap_(heap), marker_(marker), log_(heap.pools) {}

  // `stop` numbers the stops of the world. The program does not run within one.
  void Begin(std::uint64_t stop);
  void BeginStop(Budget& budget);  // Each stop of the marking phase.
  // These take a marking with nothing grey and the stacks scanned in this stop.
  [[nodiscard]] bool IsSettled(std::uint64_t stop);
  // False if the budget ran out. Otherwise it has made progress, and perhaps something grey.
  bool Run(std::uint64_t stop, Budget& budget);
  // Something that was reachable all along has been marked late.
  void Unsettle();

  // The access barrier. NoteAccess takes the lock if it needs it.
  [[nodiscard]] bool IsLogging() const;
  void NoteAccess(Accessor& holder) MEMORY_EXCLUDES(heap_.lock);

  [[nodiscard]] bool KeptRememberedTargets() const { return kept_remembered_; }
  bool ReleaseSome() { return log_.ReleaseSpare(); }

 private:
  enum class Stage : std::uint8_t {
    kBeforePass,
    kPassing,      // Over several stops.
    kPassed,       // Over several stops; the log covers the rest of the marking.
    kExact,        // In one stop; what is found in a later one calls for another pass.
    kRemembering,  // Shading the remembered targets.
    kSettled,
  };

  [[nodiscard]] bool HasRemembered() const;
  [[nodiscard]] bool MustBeExact() const;
  [[nodiscard]] bool ShouldWait(const Budget& budget);
  bool TraceLog(Budget& budget, bool whole);
  bool StartPass(std::uint64_t stop, Budget& budget);
  bool ContinuePass(Budget& budget);
  Accessor* NextHolder();
  std::size_t RescanSome();
  bool ShadeRemembered(Budget& budget);

  Heap& heap_;
  Marker& marker_;
  Worklist log_;
  Stage stage_ = Stage::kSettled;
  Pool* next_pool_ = nullptr;
  Address cursor_ = 0;                   // In that pool, or zero.
  std::uint64_t exact_stop_ = 0;         // In which nothing can be hidden.
  std::uint64_t exact_discoveries_ = 0;  // When nothing was left to find in that stop.
  std::size_t log_effort_ = 0;           // In this stop.
  std::size_t log_size_before_ = 0;      // When the last stop began to trace it, or zero.
  std::size_t pass_effort_ = 0;
  bool log_is_whole_ = true;
  bool log_is_costly_ = false;
  bool has_been_exact_ = false;  // In this marking, so the log has a gap.
  bool waited_ = false;
  bool kept_remembered_ = false;
  bool too_many_for_young_ = false;  // Since the last full cycle.
  bool has_raw_transfers_ = false;   // Ever.
};

}  // namespace Memory::Internal
