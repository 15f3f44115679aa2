#pragma once

// Reads what a libFuzzer program printed.

#include <cstdint>
#include <string>
#include <string_view>

#include "models/program/Program.h"

namespace Campaign {

inline constexpr std::string_view kOutOfMemory = "out-of-memory";

struct FuzzerFigures {
  bool started = false;
  bool loaded = false;  // It has run its whole corpus.
  uint64_t programs = 0;
  uint64_t programs_a_second = 0;
  uint64_t edges = 0;
  uint64_t features = 0;
};

FuzzerFigures FiguresIn(std::string_view log);

// The kind of failure and one line about it. The build is left empty.
Models::Provenance FailureIn(std::string_view log);

// The log from where the fuzzer's own progress ends, cut to a bounded size.
std::string ReportIn(std::string_view log);

}  // namespace Campaign
