// The patches in this checkout.

#include <gtest/gtest.h>

#include <filesystem>

#include "tools/copy/Patch.h"
#include "tools/faults/Edits.h"
#include "tools/faults/Fault.h"

namespace Faults {
namespace {

namespace fs = std::filesystem;

// A runfile is a link into the checkout.
fs::path Root() { return fs::canonical("testbed").parent_path(); }

TEST(Patches, AllApply) {
  ASSERT_FALSE(AllPatches(Root()).empty());
  const Copy::Tree tree = Copy::ReadWorkingTree(Root());
  for (const fs::path& file : AllPatches(Root())) {
    const std::string patch = Copy::ReadPatch(file);
    EXPECT_NO_THROW(Copy::Patched(FilesFor(tree, patch), patch))
        << file << "\nRun ./testbed faults --refresh";
  }
}

TEST(Patches, EachFaultIsTinyAndHasItsTrace) {
  constexpr size_t kMostLines = 12;
  for (const Fault& fault : ReadFaults(Root())) {
    EXPECT_TRUE(fs::exists(fault.trace)) << "Run ./testbed faults --save-traces " << fault.name;
    size_t lines = 0;
    for (const Edit& edit : EditsOf(fault.patch)) lines += edit.removed.size() + edit.added.size();
    EXPECT_LE(lines, kMostLines) << fault.name;
  }
}

}  // namespace
}  // namespace Faults
