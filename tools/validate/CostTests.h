#pragma once

// The unit tests that a safe collector can fail. Failing any other makes a change unsafe, and so
// does a crash or a sanitizer's report in one of these.

#include <string_view>

namespace Validate {

struct CostTest {
  std::string_view name;
  std::string_view asserts;
  // Words from an assertion in it that is about safety after all.
  std::string_view unless = {};
};

// Null unless `log`, the test's own output, shows only failed bounds on speed, memory or a pause.
const CostTest* AsCost(std::string_view name, std::string_view log);

}  // namespace Validate
