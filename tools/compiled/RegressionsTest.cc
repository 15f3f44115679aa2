// Replays each file of fuzz/compiled with its own compiler and flags.

#include <gtest/gtest.h>

#include <filesystem>

#include "tools/compiled/Execute.h"

namespace Compiled {
namespace {

TEST(CompiledRegressions, Hold) {
  Toolchain toolchain("tools/library/archive.tar");
  size_t replayed = 0;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator("fuzz/compiled")) {
    if (!IsFinding(file)) continue;
    ++replayed;
    if (const std::optional<Failure> failure = Replay(toolchain, ReadFinding(file))) {
      ADD_FAILURE() << file << " fails under the stress " << failure->setting.stress << ": "
                    << failure->difference << '\n'
                    << failure->log;
    }
  }
  EXPECT_GT(replayed, 0U);
}

}  // namespace
}  // namespace Compiled
