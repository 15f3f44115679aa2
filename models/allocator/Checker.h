#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace AllocatorModel {

struct Failure {
  std::string check;
  std::size_t operation;  // The program's length, if the failure came while cleaning up.
  std::string difference;
};

// Keeps the first check that failed, and notes which cases a run reached.
struct Checker {
  template <typename T>
  void Equal(std::string_view check, std::string_view what, const T& real, const T& model) {
    if (failure || real == model) return;
    failure = {std::string(check), operation,
               fmt::format("{} is {}, but should be {}", what, real, model)};
  }

  void Holds(std::string_view check, std::string_view claim, bool holds) {
    Equal(check, claim, holds, true);
  }

  std::size_t operation = 0;
  std::optional<Failure> failure;
  std::set<std::string_view> reached;
};

}  // namespace AllocatorModel
