// The scene in which the only hold on an object is one that no C++ local spells out.

#include <array>
#include <memory>

#include "models/harness/Scene.h"

namespace Models {

// Each calls `safe_point(collector)` with the complement of `disguised` in one callee-saved
// register, and nowhere else.
using Hold = void(Memory::ICollector& collector, void (*safe_point)(Memory::ICollector&),
                  Address disguised);
Hold HoldInRbx asm("models_hold_in_rbx");
Hold HoldInRbp asm("models_hold_in_rbp");
Hold HoldInR12 asm("models_hold_in_r12");
Hold HoldInR13 asm("models_hold_in_r13");
Hold HoldInR14 asm("models_hold_in_r14");
Hold HoldInR15 asm("models_hold_in_r15");

asm(R"(
  .pushsection .text
  .irp held, rbx, rbp, r12, r13, r14, r15
  .globl models_hold_in_\held
  .type models_hold_in_\held, @function
models_hold_in_\held:
  .cfi_startproc
  pushq %\held
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %\held, 0
  movq %rdx, %\held
  notq %\held
  callq *%rsi
  popq %\held
  .cfi_adjust_cfa_offset -8
  .cfi_restore %\held
  retq
  .cfi_endproc
  .endr
  .popsection
)");

namespace {

using Memory::ICollector;
using Memory::MakePtr;
using Callback = Memory::Function<bool()>;

constexpr Hold* kHolds[] = {HoldInRbx, HoldInRbp, HoldInR12, HoldInR13, HoldInR14, HoldInR15};

// What returned functions left on the stack would hide a register that the collector misses.
[[gnu::noinline, gnu::no_sanitize_address]] void WipeDeadFrames() {
  std::array<Address, 1024> words = {};
  Memory::KeepAlive(words.data());
}

// Not instrumented, so that they end in a tail call and save no register themselves.
[[gnu::no_sanitize_address]] void ByCollect(ICollector& collector) {
  collector.Collect({.move_all = true});
}
[[gnu::no_sanitize_address]] void ByStep(ICollector& collector) { collector.Step(); }

[[gnu::noinline]] void MakeWatched(Memory::WeakPtr<Bead>& weak) { weak = MakePtr<Bead>(1); }
[[gnu::noinline]] Address DisguisedPlace(const Memory::WeakPtr<Bead>& weak) {
  return ~AddressOf(Memory::Inspector::Peek(weak));
}

void HoldInRegister(Scene& scene, Hold* hold, bool by_step) {
  scene.collector.Configure({.stress = {.move_all = true, .always_collect = true}});
  Memory::WeakPtr<Bead> weak;
  MakeWatched(weak);
  const Address disguised = DisguisedPlace(weak);
  WipeDeadFrames();
  hold(scene.collector, by_step ? ByStep : ByCollect, disguised);
  scene.Require(DisguisedPlace(weak) == disguised, Oracle::kLiveness,
                "an object that a register points to has died or moved");
}

// Gives whether the running closure's captures outlived that.
[[gnu::noinline]] bool ClearAndCollect(Callback& running, const std::weak_ptr<int>& capture) {
  running = nullptr;
  WipeDeadFrames();
  Memory::Collect();
  return !capture.expired();
}

[[gnu::noinline]] void Arm(Callback& callback, std::weak_ptr<int>& watch) {
  const auto capture = std::make_shared<int>();
  watch = capture;
  callback = [capture, &callback, &watch] { return ClearAndCollect(callback, watch); };
}

void ClearRunningFunction(Scene& scene) {
  const Memory::PinnedPtr<Callback> callback = MakePtr<Callback>();
  std::weak_ptr<int> watch;
  Arm(*callback, watch);
  WipeDeadFrames();
  scene.Require((*callback)(), Oracle::kLiveness, "a closure was destroyed while it ran");
}

}  // namespace

// The stack is the real one, so this asks only what must live.
void PlayRegisters(World& world, size_t size, size_t scale) {
  constexpr size_t kVariants = std::size(kHolds) + 1;
  Scene scene(world, {.scale = scale, .real_stack = true});
  if (size % kVariants == std::size(kHolds)) return ClearRunningFunction(scene);
  HoldInRegister(scene, kHolds[size % kVariants], size / kVariants % 2 != 0);
}

}  // namespace Models
