// A libFuzzer target for the campaign's tests. Each bug that MOCK_BUGS names strikes on an input
// that holds its name.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string_view>

namespace {

[[gnu::used, gnu::section("__libfuzzer_extra_counters")]] uint8_t first_bytes[256];

void* volatile escaped;

// Not with memcmp, from which libFuzzer would learn the name.
bool Holds(std::string_view text, std::string_view name) {
  return !std::ranges::search(text, name).empty();
}

void Fail(const char* check) {
  std::fprintf(stderr, "ASSERTION FAILED: %s\nAt operation 1: it is broken.\n", check);
  std::abort();
}

void PublishStates() {
  if (const char* const path = std::getenv("TESTBED_TALLY")) {
    std::ofstream(path, std::ios::app) << "state 1 store during mark\nstate 0 pin during move\n";
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) { return std::atexit(PublishStates); }

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  static const char* const kBugs = std::getenv("MOCK_BUGS");
  const auto planted = [](std::string_view bug) { return kBugs != nullptr && Holds(kBugs, bug); };
  const auto strikes = [&](std::string_view bug) { return planted(bug) && Holds(input, bug); };
  first_bytes[size == 0 ? 0 : data[0]] = 1;
  if (strikes("WRONG!!!")) Fail("contents");
  if (strikes("HUGE!!!!")) escaped = std::malloc(size_t{8} << 30);
  if (strikes("LEAK!!!!")) {
    for (int i = 0; i < 10; ++i) escaped = std::malloc(100);
  }
  while (strikes("HANG!!!!")) escaped = nullptr;
  // Nearly every run of the fuzzer meets this one at once.
  if (planted("SHALLOW") && size > 1 && data[1] % 16 == 3) Fail("shallow");
  return 0;
}
