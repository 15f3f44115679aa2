#include "properties/Property.h"

#include <gtest/gtest.h>
#include <rapidcheck/detail/TestListenerAdapter.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <iostream>

#include "models/generator/Swarm.h"
#include "models/minimizer/ForkServer.h"
#include "models/program/Text.h"
#include "models/runner/Isolate.h"
#include "models/runner/Run.h"

void Models::showValue(const Program& program, std::ostream& out) { out << Print(program); }

namespace Properties {
namespace {

using Models::Program;

uint64_t NumberFromEnvironment(const char* name) {
  const char* const text = std::getenv(name);
  return text == nullptr ? 0 : std::strtoull(text, nullptr, 10);
}

void Search(int cases, const rc::detail::Property& property) {
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  const std::chrono::milliseconds time(NumberFromEnvironment("TESTBED_MILLISECONDS"));
  const auto deadline = std::chrono::steady_clock::now() + time / tests.test_to_run_count();
  Models::Random seeds(NumberFromEnvironment("TEST_RANDOM_SEED") ^
                       std::hash<std::string_view>()(tests.current_test_info()->name()));
  do {
    CheckBatch(seeds.Next(), property, std::min(cases, kCasesInBatch));
  } while (time.count() != 0 ? std::chrono::steady_clock::now() < deadline
                             : (cases -= kCasesInBatch) > 0);
  Models::PublishTally();
}

rc::Seq<Program> WithFewerOperations(const Program& program) {
  return rc::seq::map(rc::shrink::removeChunks(program.operations),
                      [heap = program.heap](std::vector<Models::Operation> operations) {
                        return Program{heap, std::move(operations), {}};
                      });
}

}  // namespace

rc::Gen<Program> Programs(size_t shortest, size_t longest) {
  return [=](rc::Random source, int size) {
    Models::Random random(source.next());
    const size_t length = shortest + (longest - shortest) * size / rc::kNominalSize;
    return rc::shrinkable::shrinkRecur(Models::GenerateProgram(random, length),
                                       &WithFewerOperations);
  };
}

void CheckBatch(uint64_t seed, const rc::detail::Property& property, int cases) {
  rc::detail::TestListenerAdapter silent;
  const rc::detail::TestResult result =
      rc::detail::checkProperty(property, {}, {.seed = seed, .maxSuccess = cases}, silent);
  if (result.is<rc::detail::SuccessResult>()) return;
  rc::detail::printResultMessage(result, std::cerr);
  _exit(EXIT_FAILURE);
}

void CheckProperty(int cases, const rc::detail::Property& property) {
  const auto finding = Models::RunInChild([&] { Search(cases, property); });
  if (!finding) return;
  ASSERT_FALSE(finding->program.operations.empty()) << finding->Difference() << '\n'
                                                    << finding->log;
  const auto minimized = Models::MinimizeInChildren(finding->program, Models::kHangLimit, {});
  Models::ReportFinding(minimized ? minimized->finding : *finding);
  FAIL() << "The trace above fails: " << finding->Kind();
}

}  // namespace Properties
