#pragma once

// The unit tests that a safe collector can fail. Failing any other makes a change unsafe, and so
// does a crash or a sanitizer's report in one of these.

#include <span>
#include <string_view>

namespace Validate {

struct CostTest {
  std::string_view name;
  std::string_view asserts;
};

// Each bounds memory or a pause. Its failure is reported as a cost.
std::span<const CostTest> CostTests();

}  // namespace Validate
