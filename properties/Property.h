#pragma once

// Runs RapidCheck properties inside GoogleTest.
//
// The seed is TEST_RANDOM_SEED, which Bazel varies under --runs_per_test, else a fixed one.
// TESTBED_MILLISECONDS replaces the numbers of cases by a time, which the properties share.

#include <rapidcheck.h>

#include <iosfwd>

#include "models/program/Program.h"

namespace Models {

void showValue(const Program& program, std::ostream& out);

}  // namespace Models

namespace Properties {

// Programs from a random swarm. Their length is at least `shortest` at every size, since a short
// program rarely has a graph to get wrong.
rc::Gen<Models::Program> Programs(size_t shortest, size_t longest);

inline rc::Gen<Models::Program> UsualPrograms() { return Programs(30, 200); }

// Enough for RapidCheck to go through its sizes, and few enough to end near a deadline.
inline constexpr int kCasesInBatch = 10;
// Checks in this process, and ends it on a failure.
void CheckBatch(uint64_t seed, const rc::detail::Property& property, int cases = kCasesInBatch);

// Checks in a child process. RapidCheck cannot shrink what ends its process, and would accept any
// failure as the same one; so a program that fails is shrunk from here, and reported as a finding.
void CheckProperty(int cases, const rc::detail::Property& property);

template <typename Testable>
void ForAll(int cases, Testable testable) {
  CheckProperty(cases, rc::detail::toProperty(std::move(testable)));
}

}  // namespace Properties
