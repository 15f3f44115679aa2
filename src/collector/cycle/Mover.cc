#include "collector/cycle/Mover.h"

#include <string>

#include "heap/OldPlaces.h"
#include "reflection/Layout.h"
#include "reflection/Moving.h"

namespace Memory::Internal {
namespace {

using Reflection::MoveKind;

void CheckNoPointerToOldBlock(const Accessor& copy, const Accessor& stub) {
  const TypeInfo& type = *copy.Type().info;
  if (type.shape == Reflection::Shape::kScalar) return;
  for (std::size_t index = 0; index < copy.Count(); ++index) {
    const auto* element = static_cast<std::byte*>(copy.Element(index));
    const void* found = Reflection::FindRawPointerInto(
        type, copy.Element(index), {stub.Payload(), stub.StubSize() - kHeaderSize});
    if (found == nullptr) continue;
    Fatal(
        {type.name, " has moved, and its pointer at offset ",
         std::to_string(static_cast<const std::byte*>(found) - element),
         " still points into its old block. Remove MEMORY_MOVABLE from the class or its owner. If "
         "the word is only uninitialised, zero it."});
  }
}

}  // namespace

bool Mover::Move(Accessor& block, Budget& budget) {
  MEMORY_ASSERT(!IsFull(), "there is no room to note a shell");
  MEMORY_ASSERT_SLOW(!Pinned::Test(block.Begin()), "a pinned object is being moved");
  const TypeInfo& type = *block.Type().info;
  const std::size_t size = block.Size();
  const std::size_t count = block.Count();
  const MoveKind kind =
      count != 0 ? Reflection::MoveKindOf(type, block.Element(0)) : MoveKind::kBytes;
  Accessor* copy = heap_.pools.AllocateCopy(block, size);
  if (copy == nullptr) return false;

  heap_.shell = &block;
  heap_.shell_copy = copy;
  Reflection::Relocate(type, kind, copy->Element(0), block.Element(0), count);
  heap_.shell = heap_.shell_copy = nullptr;
  heap_.pools.TurnIntoStub(block, size, *copy);
  if (kind == MoveKind::kBytes) {
    VacateOldPlace(block, copy->TypeIndex());
  } else {
    shells_[shell_count_++] = {&block, static_cast<std::uint32_t>(count), copy->TypeIndex(), kind};
  }
  ++moved_objects_;
  if (kChecked) CheckNoPointerToOldBlock(*copy, block);
  budget.Spend(1, size / kGranule + (kind == MoveKind::kBytes ? 4 : 64 * count));
  return true;
}

void Mover::DestroyShells() {
  for (const Shell& shell : std::span(shells_).first(std::exchange(shell_count_, 0))) {
    const ManagedType& type = TypeTable::At(shell.type_index);
    const Address first =
        type.is_array ? shell.stub->Begin() + type.fixed_size : shell.stub->Payload();
    Reflection::DestroyShells(*type.info, shell.kind, reinterpret_cast<void*>(first), shell.count);
    VacateOldPlace(*shell.stub, shell.type_index);
  }
}

}  // namespace Memory::Internal
