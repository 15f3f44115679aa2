// The enumeration, against counts that come from formulas and not from enumerating.

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <vector>

#include "properties/explore/Graph.h"

namespace Explore {
namespace {

uint64_t Count(Extent extent, const std::function<bool(const Graph&)>& counts) {
  uint64_t count = 0;
  ForEachGraph(extent, [&](const Graph& graph) {
    if (graph.size == extent.objects && counts(graph)) ++count;
  });
  return count;
}

bool Any(const Graph& /*graph*/) { return true; }

// Burnside's lemma: the classes number the mean, over all renumberings, of the graphs that each
// leaves as they are. In such a graph one object of each cycle decides for the rest. It is a root
// or not, and each field is null or names an object whose cycle's length divides its own.
uint64_t ClassesByBurnside(size_t size) {
  std::vector<size_t> next(size);
  std::iota(next.begin(), next.end(), 0);
  uint64_t unchanged = 0;
  uint64_t renumberings = 0;
  do {
    std::vector<size_t> lengths(size, 1);
    std::vector<bool> leads(size, true);
    for (size_t first = 0; first < size; ++first) {
      for (size_t at = next[first]; at != first; at = next[at]) {
        ++lengths[first];
        if (at < first) leads[first] = false;
      }
    }
    uint64_t graphs = 1;
    for (size_t object = 0; object < size; ++object) {
      const uint64_t choices =
          1 + std::ranges::count_if(lengths, [&](size_t n) { return lengths[object] % n == 0; });
      if (leads[object]) graphs *= 2 * choices * choices;
    }
    unchanged += graphs;
    ++renumberings;
  } while (std::ranges::next_permutation(next).found);
  return unchanged / renumberings;
}

TEST(Graphs, EveryOrderGivesEveryChoiceOfFieldsAndRoots) {
  // (n + 1)^(2n) * 2^n.
  const uint64_t expected[] = {1, 8, 324, 32'768, 6'250'000};
  for (size_t size = 0; size <= kMaxObjects; ++size) {
    EXPECT_EQ(Count({size, size}, Any), expected[size]);
  }
}

TEST(Graphs, NoneComesTwice) {
  std::set<Graph> seen;
  ForEachGraph({3, 3}, [&](const Graph& graph) { ASSERT_TRUE(seen.insert(graph).second); });
  EXPECT_EQ(seen.size(), 1 + 8 + 324 + 32'768);
}

TEST(Graphs, OneOrderGivesOneOfEachClass) {
  for (size_t size = 0; size <= kMaxObjects; ++size) {
    EXPECT_EQ(Count({size, 0}, Any), ClassesByBurnside(size)) << size << " objects";
  }
}

// With no null field and one root that reaches everything, a graph is an initially connected
// deterministic automaton over two letters.
TEST(Graphs, AgreeWithTheKnownNumbersOfAutomata) {
  const auto is_automaton = [](const Graph& graph) {
    ObjectSet reached = graph.roots;
    if (reached != 1) return false;
    for (size_t turn = 0; turn < graph.size * graph.size; ++turn) {
      if (!Has(reached, turn % graph.size)) continue;
      for (const uint8_t target : graph.targets[turn % graph.size]) reached |= 1U << target;
    }
    return reached == (1U << graph.size) - 1;
  };
  const uint64_t expected[] = {0, 1, 12, 216, 5248};
  for (size_t size = 1; size <= kMaxObjects; ++size) {
    EXPECT_EQ(Count({size, 0}, is_automaton), expected[size]);
  }
}

TEST(Graphs, EdgesCanBeLimited) {
  // No edge, or one of six fields naming one of three objects; and eight sets of roots.
  EXPECT_EQ(Count({3, 3, 1}, Any), (1 + 6 * 3) * 8);
}

}  // namespace
}  // namespace Explore
