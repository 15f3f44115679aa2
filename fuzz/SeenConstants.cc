#include "fuzz/SeenConstants.h"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <vector>

#include "fuzz/Mutator.h"

namespace Fuzz {
namespace {

// libFuzzer remembers only the latest few comparisons, among which a rare one is soon lost. So the
// linker sends those with a constant here.
constexpr uint64_t kSlots = 1021;
constinit std::array<uint64_t, kSlots> compared = {};

// Unlike a small number, a mask or one byte.
bool IsTelling(uint64_t word) {
  const auto bytes = std::bit_cast<std::array<uint8_t, sizeof word>>(word);
  const auto stands_out = [](uint8_t byte) { return byte != 0 && byte != UINT8_MAX; };
  return std::ranges::count_if(bytes, stands_out) > 1;
}

// libFuzzer's other mutations change one byte of a zero, or make it a small negative number.
uint64_t DrawFromLibFuzzer(Models::Random& random) {
  constexpr int kTries = 32;
  for (int i = 0; i < kTries; ++i) {
    uint64_t word = 0;
    const size_t width = random.OneIn(2) ? sizeof(uint32_t) : sizeof(uint64_t);
    LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(&word), width, width);
    if (IsTelling(word)) return word;
  }
  return 0;
}

}  // namespace

void NoteComparison4(uint32_t constant) asm("__wrap___sanitizer_cov_trace_const_cmp4");
void NoteComparison8(uint64_t constant) asm("__wrap___sanitizer_cov_trace_const_cmp8");
void NoteComparison4(uint32_t constant) { compared[constant % kSlots] = constant; }
void NoteComparison8(uint64_t constant) { compared[constant % kSlots] = constant; }

uint64_t DrawSeenConstant(Models::Random& random) {
  std::vector<uint64_t> telling;
  std::ranges::copy_if(compared, std::back_inserter(telling),
                       [](uint64_t word) { return word != 0 && IsTelling(word); });
  return telling.empty() || random.OneIn(4) ? DrawFromLibFuzzer(random) : random.Pick(telling);
}

}  // namespace Fuzz
