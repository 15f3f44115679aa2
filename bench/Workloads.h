#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "bench/Measure.h"
#include "reflection/Reflect.h"

// Each workload is written once, over a `Heap` that gives:
//   Ptr<T>, Root<T>, Make<T>(args...)  pointers and allocation
//   MakeTable<T>(size)                 a rooted array of Ptr<T>
//   SafePoint()                        a natural place to collect
//   Collect()                          a full collection, if the heap has such a thing
// A workload gives nothing if its result is wrong.
namespace Bench {

template <class Heap>
struct TreeNode {
  typename Heap::template Ptr<TreeNode> left;
  typename Heap::template Ptr<TreeNode> right;
  MEMORY_REFLECT(TreeNode, left, right);
};

template <class Heap>
typename Heap::template Ptr<TreeNode<Heap>> BuildTree(int depth) {
  if (depth == 0) return Heap::template Make<TreeNode<Heap>>();
  auto left = BuildTree<Heap>(depth - 1);
  auto right = BuildTree<Heap>(depth - 1);
  return Heap::template Make<TreeNode<Heap>>(std::move(left), std::move(right));
}

template <class Heap>
std::int64_t CountNodes(const TreeNode<Heap>& node) {
  return node.left ? 1 + CountNodes(*node.left) + CountNodes(*node.right) : 1;
}

// Binary-trees, as the Benchmarks Game describes it.
template <class Heap>
std::optional<Times> BinaryTrees(int depth) {
  constexpr int kLeastDepth = 4;
  const auto is_whole = [](const auto& tree, int levels) {
    return CountNodes(*tree) == (std::int64_t{2} << levels) - 1;
  };
  const Stopwatch stopwatch;
  bool right = is_whole(BuildTree<Heap>(depth + 1), depth + 1);
  Heap::SafePoint();
  const typename Heap::template Root<TreeNode<Heap>> long_lived = BuildTree<Heap>(depth);
  for (int levels = kLeastDepth; levels <= depth; levels += 2) {
    for (int left = 1 << (depth - levels + kLeastDepth); left != 0; --left) {
      right &= is_whole(BuildTree<Heap>(levels), levels);
      Heap::SafePoint();
    }
  }
  right &= is_whole(long_lived, depth);
  return right ? std::optional(stopwatch.Elapsed()) : std::nullopt;
}

template <class Heap>
struct GraphNode {
  std::array<typename Heap::template Ptr<GraphNode>, 4> links{};
  std::array<std::uint64_t, 4> payload{};
  MEMORY_REFLECT(GraphNode, links, payload);
};

// One full collection of 64-byte objects with four random links each: the best of three.
template <class Heap>
std::optional<Times> RandomGraph(std::size_t size) {
  auto table = Heap::template MakeTable<GraphNode<Heap>>(size);
  for (std::size_t index = 0; index < size; ++index) {
    table[index] = Heap::template Make<GraphNode<Heap>>();
    table[index]->payload[0] = index;
  }
  Random random;
  for (std::size_t index = 0; index < size; ++index) {
    for (auto& link : table[index]->links) link = table[random.Below(size)];
  }

  std::optional<Times> best;
  for (int round = 0; round < 3; ++round) {
    const Stopwatch stopwatch;
    Heap::Collect();
    const Times times = stopwatch.Elapsed();
    if (!best.has_value() || times.wall < best->wall) best = times;
  }

  Random again;
  for (std::size_t index = 0; index < size; ++index) {
    for (const auto& link : table[index]->links) {
      if (link->payload[0] != again.Below(size)) return std::nullopt;
    }
  }
  return best;
}

}  // namespace Bench
