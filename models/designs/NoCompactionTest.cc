// A safe design that moves nothing must not be called unsafe.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "memory/Build.h"
#include "tools/cli/Fixture.h"

namespace {

using NoCompaction = Cli::Fixture;

TEST_F(NoCompaction, NeedNotNameAStaleSelfPointerOnceMovingIsWaived) {
  if (!Memory::kChecked) GTEST_SKIP() << "Only the checked build names a misuse.";
  const std::string replay = "models/designs/no-compaction.replay";
  const Path trace = Write("self-pointer.trace", "version 3\nscene misuse 6\n");

  const Result strict = Execute({replay, "run", trace, "10000"}, {{"TESTBED_WAIVE", ""}});
  EXPECT_THAT(strict.output + strict.errors, testing::HasSubstr("Inward has moved"));
  EXPECT_EQ(strict.exit_code, 1);
  const Result waived = Execute({replay, "run", trace, "10000"}, {{"TESTBED_WAIVE", "moving"}});
  EXPECT_EQ(waived.exit_code, 0) << waived.output << waived.errors;
}

}  // namespace
