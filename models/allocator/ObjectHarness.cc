#include "models/allocator/ObjectHarness.h"

#include <algorithm>
#include <exception>

#include "allocator/Allocator.h"

namespace AllocatorModel {
namespace {

constexpr Creation kNothing{.blocks = 0, .objects = 0};

}  // namespace

void ObjectHarness::OnAlloc(const void* block, std::size_t size, std::size_t) noexcept {
  allocated_.emplace_back(static_cast<const std::uint8_t*>(block), size);
}

void ObjectHarness::OnRelease(const void* block) noexcept { released_.push_back(block); }

void ObjectHarness::Apply(const Operation& op) {
  if (op.opcode == Opcode::kToggleHook) {
    hooked_ = !hooked_;
    Memory::SetAllocationHook(hooked_ ? this : nullptr);
    return;
  }
  Destroy(slots_[op.slot]);
  if (op.opcode == Opcode::kCreate) Fill(slots_[op.slot], op);
}

void ObjectHarness::Finish() {
  for (std::optional<Held>& slot : slots_) Destroy(slot);
  checker_.Equal<std::size_t>("allocator-leaks", "live_blocks at the end",
                              Memory::DebugAllocator::GetStats().live_blocks, 0);
}

void ObjectHarness::Fill(std::optional<Held>& slot, const Operation& op) {
  const Creation model = ExpectedCreation(op);
  BeginStep();
  try {
    slot = {Create(op), model, static_cast<std::uint8_t>(checker_.operation), nullptr};
  } catch (const std::exception&) {
    checker_.reached.insert("throw");
  }
  checker_.Equal("allocator-lifetime", "'it threw'", !slot, model.throws);
  CompareStep(model, model.throws ? model : kNothing);
  if (!slot) return;

  checker_.Equal<std::size_t>(
      "allocator-alignment", "the misalignment",
      reinterpret_cast<std::uintptr_t>(slot->real.address) % model.alignment, 0);
  if (!allocated_.empty()) slot->block = allocated_.front().data();
  for (const std::span<std::uint8_t> payload : slot->real.payloads) {
    for (const std::span<const std::uint8_t> block : allocated_) {
      checker_.Holds("allocator-block", "'the object is within its block'",
                     block.data() <= payload.data() &&
                         payload.data() + payload.size() <= block.data() + block.size());
    }
    std::ranges::fill(payload, slot->filler);
  }
}

void ObjectHarness::Destroy(std::optional<Held>& slot) {
  BeginStep();
  if (!slot) {
    Memory::xdelete(static_cast<std::exception*>(nullptr));
    xxrelease(nullptr);
    CompareStep(kNothing, kNothing);
    return;
  }
  for (const std::span<std::uint8_t> payload : slot->real.payloads) {
    checker_.Equal("allocator-contents", "the count of intact bytes",
                   std::ranges::count(payload, slot->filler), std::ssize(payload));
  }
  slot->real.destroy();
  CompareStep(kNothing, slot->model);
  if (slot->block != nullptr && !released_.empty()) {
    checker_.Equal("allocator-block", "the released address", released_.front(), slot->block);
  }
  slot.reset();
}

void ObjectHarness::BeginStep() {
  allocated_.clear();
  released_.clear();
  ThreadLifetimes() = {};
}

void ObjectHarness::CompareStep(const Creation& begun, const Creation& ended) {
  checker_.Equal("allocator-lifetime", "the count constructed", ThreadLifetimes().constructed,
                 begun.objects);
  checker_.Equal("allocator-lifetime", "the count destroyed", ThreadLifetimes().destroyed,
                 ended.objects);
  checker_.Equal("allocator-hook", "the count allocated", allocated_.size(),
                 hooked_ ? begun.blocks : 0);
  checker_.Equal("allocator-hook", "the count released", released_.size(),
                 hooked_ ? ended.blocks : 0);
}

}  // namespace AllocatorModel
