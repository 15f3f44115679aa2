// Properties of programs drawn from the whole language. Running one checks every oracle.

#include <gtest/gtest.h>

#include <vector>

#include "models/harness/States.h"
#include "models/program/Bytes.h"
#include "models/program/Text.h"
#include "models/runner/Run.h"
#include "properties/Property.h"

namespace Properties {
namespace {

using Models::Failing;
using Models::Opcode;
using Models::Program;

TEST(Collector, AgreesWithTheModel) {
  ForAll(1000, [] { Models::RunOrDie(*UsualPrograms()); });
}

TEST(Collector, AgreesWithTheModelOnLongPrograms) {
  ForAll(30, [] { Models::RunOrDie(*Programs(500, 2000)); });
}

TEST(Collector, GivesTheSameResultTwice) {
  ForAll(200, [] { Models::RunTwiceOrDie(*UsualPrograms()); });
}

TEST(Collector, EndsWithOneGraphHoweverItMoves) {
  ForAll(200, [] { Models::RunUnderEachMovingOrDie(*UsualPrograms()); });
}

bool AnAllocationFailed(const Models::States& reached) {
  return reached[EventState(Models::Event::kInjectedFailureThrown)] ||
         reached[EventState(Models::Event::kInjectedFailureInCollector)];
}

// Fails the first internal allocation, then the second, and so on until none is left to fail.
void FailEachAllocationInTurn(Failing how) {
  Program program = *Programs(20, 80);
  std::erase_if(program.operations,
                [](auto& operation) { return operation.code == Opcode::kFail; });
  program.operations.insert(program.operations.begin(),
                            {Opcode::kFail, {0, static_cast<uint64_t>(how)}});
  uint64_t& spared = program.operations.front().operands[0];
  while (AnAllocationFailed(Models::RunOrDie(program).coverage.states)) ++spared;
  RC_PRE(spared > 0U);
}

TEST(Collector, SurvivesEachAllocationFailingOnce) {
  ForAll(20, [] { FailEachAllocationInTurn(Failing::kOnce); });
}

TEST(Collector, SurvivesEachAllocationFailingForGood) {
  ForAll(20, [] { FailEachAllocationInTurn(Failing::kAlways); });
}

TEST(Language, ProgramsSurviveTextAndBytes) {
  ForAll(200, [] {
    const Program program = *Programs(0, 100);
    RC_ASSERT(Models::Parse(Models::Print(program)).program == program);
    RC_ASSERT(Models::Decode(Models::Encode(program)) == program);
  });
}

TEST(Language, AnyBytesAreAProgramThatSurvivesTextAndRuns) {
  ForAll(200, [] {
    // At a small size RapidCheck would draw only small bytes.
    const auto any_byte = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint8_t>());
    const Program program =
        Models::Decode(*rc::gen::scale(4, rc::gen::container<std::vector<uint8_t>>(any_byte)));
    RC_ASSERT(Models::IsValid(program));
    RC_ASSERT(Models::Parse(Models::Print(program)).program == program);
    RC_ASSERT(Models::Decode(Models::Encode(program)) == program);
    Models::RunOrDie(program);
  });
}

}  // namespace
}  // namespace Properties
