// Scenes about the stack: a real one, and one that changes under the collector.

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "models/harness/Scene.h"

namespace Models {
namespace {

using Memory::Inspector;
using Memory::MakePtr;
using Memory::MovePolicy;
using Memory::ObjectPtr;
using Memory::RootPtr;

// Not inlined, so that the caller's frame holds only what these return.
[[gnu::noinline]] std::span<ObjectPtr<Bead>> BorrowBeads(const RootPtr<Bag>& bag) {
  return bag->beads;
}
[[gnu::noinline]] size_t* InsideNewBead(size_t number) { return &MakePtr<Bead>(number)->number; }

// Its destructor runs between a pause's two scans of the stack.
struct Eraser {
  explicit Eraser(Address& word) : word(&word) {}
  ~Eraser() { *word = 0; }

  Address* word;
};

}  // namespace

// A real stack holds residue, which can hide a fault; so half of the sizes inject just the words
// that it should hold. Either way this asks only what must live and stay in place.
void PlayLocals(World& world, size_t size, size_t scale) {
  Scene scene(world, {.scale = scale, .real_stack = size % 2 == 0});
  const ObjectPtr<Bead> local = MakePtr<Bead>(1);
  const size_t* const inside = InsideNewBead(2);
  const RootPtr<Bag> bag = BagOfPairs(1 + size / 2 % 4);
  const std::span<ObjectPtr<Bead>> borrowed = BorrowBeads(bag);
  scene.stack = {Inspector::Word(local), AddressOf(inside),
                 AddressOf(Memory::Detail::PointerAccess::StorageOf(bag).GetCell())};
  for (size_t round = 0; round < 3; ++round) {
    if ((size >> (3 + round)) % 2 == 0) scene.Collect();
    // An edge moves out of the borrowed vector and back, through a raw reference.
    scene.inspector.StartCycle(MovePolicy::kAll);
    local->next = std::exchange(borrowed.front(), nullptr);
    scene.FinishCycle();
    borrowed.front() = std::exchange(local->next, nullptr);
  }
  scene.Require(scene.inspector.Describe(AddressOf(inside)).state == Memory::BlockState::kLive,
                Oracle::kLiveness, "an object that the stack points into has died or moved");
  scene.Require(*inside == 2, Oracle::kGraph, "an object that the stack points into has changed");
  scene.RequireBead(local, 1);
  scene.RequirePairs(borrowed);
  Memory::KeepAlive(bag);
}

// An object's former addresses come and go on the stack, even within a pause, and do no harm.
void PlayResidue(World& world, size_t size, size_t scale) {
  Scene scene(world, {.scale = scale});
  const RootPtr<Bag> bag = BagOfPairs(1);
  const auto place = [&] { return AddressOf(Inspector::Peek(bag->beads.front())); };
  std::array<Address, 2> former = {place(), place()};
  scene.Cycle(MovePolicy::kAll);
  // Two bits of the size for each round.
  for (size_t round = 0; round < 4; ++round, size /= 4) {
    std::ranges::copy(former, scene.stack.begin());
    if (size % 2 == 0) std::ignore = MakePtr<Eraser>(scene.stack[0]);
    if (size % 2 == 0) std::ignore = MakePtr<Eraser>(scene.stack[1]);
    const Address before = place();
    size / 2 % 2 == 0 ? scene.Collect() : scene.Cycle(MovePolicy::kAll);
    if (place() != before) former[1] = before;
    scene.RequirePairs(bag->beads);
  }
}

}  // namespace Models
