#pragma once

// A scene is a short fixed program, with a size, that runs in a heap nested in the program's own.
// Scenes check the promises that the model cannot state: what is reused, returned or left alone,
// when a cycle is due, and what the real stack holds.

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "models/harness/World.h"

namespace Models {

// A block of kBeadBytes in both builds.
inline constexpr size_t kBeadBytes = 64;
struct Bead {
  explicit Bead(size_t number = 0) : number(number) {}

  size_t number;
  Memory::ObjectPtr<Bead> next;
  char filler[kBeadBytes - 16 - sizeof(next)] = {};
  MEMORY_REFLECT(Bead, number, next, filler);
  MEMORY_MOVABLE(Bead);
};

struct Bag {
  std::vector<Memory::ObjectPtr<Bead>> beads;
  MEMORY_REFLECT(Bag, beads);
  MEMORY_MOVABLE(Bag);
};

// Each of its beads has one more behind it.
Memory::RootPtr<Bag> BagOfPairs(size_t count);

class Scene {
 public:
  // Thrown once the failure is recorded, since the heap can no longer be trusted.
  struct Broken {};

  struct Setting {
    size_t scale = 1;  // Kibibytes in a pool.
    bool real_stack = false;
    bool release_pages = false;
  };

  Scene(World& world, const Setting& setting);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene();

  // `difference` says what is wrong if it does not hold.
  void Require(bool holds, Oracle oracle, const char* difference);
  // The same, for what a safe collector can fail by being larger or slower. See Costs.h.
  void RequireThrift(bool holds, Oracle oracle, const char* difference);
  void RequireBead(const Memory::ObjectPtr<Bead>& bead, size_t number);
  // What BagOfPairs made.
  void RequirePairs(std::span<const Memory::ObjectPtr<Bead>> beads);
  void RequireLive(size_t objects);

  // Each of these runs the verifier afterwards.
  void Collect(bool move_all = true);
  void Cycle(Memory::MovePolicy policy);
  void FinishCycle();

  // Calls Step, and says whether anything was due.
  bool StepFindsWork();

  [[nodiscard]] Memory::Stats Stats() const { return collector.GetStats(); }

  World& world;
  const size_t pool_bytes;
  const size_t beads_in_pool = pool_bytes / kBeadBytes;
  std::array<Address, 3> stack = {};  // Unless it is the real one.
  Memory::Inspector inspector;
  Memory::ICollector& collector;

 private:
  void Verify();
};

// The pools are `scale` times larger, and so is whatever must fill them.
using Play = void(World& world, size_t size, size_t scale);

// GraphScenes.cc
Play PlayWide, PlayCells, PlayHeld, PlayDeep, PlayAged;
// StackScenes.cc
Play PlayLocals, PlayResidue;
// RuleScene.cc
Play PlayRules;
// MemoryScenes.cc
Play PlayGaps, PlaySparse, PlayPages, PlayChurn, PlayFragments, PlayDue;
// RefillScenes.cc
Play PlaySpares, PlayPadding;
// Each of these has a file of its own.
Play PlayMisuse, PlayArrays, PlayVector, PlayPace, PlayIdentity, PlayProfile, PlayRegisters;

}  // namespace Models
