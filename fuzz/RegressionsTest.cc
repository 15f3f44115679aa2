// One test for each trace in fuzz/regressions and models/faults, found from the current folder.

#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <vector>

#include "models/runner/Input.h"
#include "models/runner/Isolate.h"

namespace {

namespace fs = std::filesystem;

// GoogleTest fails a suite that has no parameter.
std::vector<fs::path> Traces() {
  std::vector<fs::path> traces;
  std::error_code missing;
  for (const char* const folder : {"fuzz/regressions", "models/faults"}) {
    for (const fs::path& path : fs::directory_iterator(folder, missing)) {
      if (path.extension() == ".trace") traces.push_back(path);
    }
  }
  std::ranges::sort(traces);
  return traces;
}

std::string NameOf(const testing::TestParamInfo<fs::path>& trace) {
  std::string name = trace.param.stem();
  if (trace.param.parent_path().filename() == "faults") name.insert(0, "fault_");
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

class Regression : public testing::TestWithParam<fs::path> {};

TEST_P(Regression, Holds) {
  const Models::Program program = Models::ReadInput(GetParam()).program;
  Models::SetHangLimit(Models::HangLimitFor(program));
  if (const std::optional<Models::Finding> finding = Models::Replay(program)) {
    Models::ReportFinding(*finding);
    FAIL() << GetParam() << " fails: " << finding->Kind();
  }
}

INSTANTIATE_TEST_SUITE_P(Traces, Regression, testing::ValuesIn(Traces()), NameOf);

}  // namespace
