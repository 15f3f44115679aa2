#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "bench/Workload.h"
#include "bench/heaps/Heap.h"

// NOLINTBEGIN(performance-move-const-arg): the moves are for shared_ptr.
namespace Bench {

struct TreeNode BENCH_MANAGED(TreeNode) {
  TreeNode() = default;
  TreeNode(Local<TreeNode> left, Local<TreeNode> right)
      : left(std::move(left)), right(std::move(right)) {}

  Ptr<TreeNode> left{};
  Ptr<TreeNode> right{};
  BENCH_FIELDS(TreeNode, left, right);
};

struct WideNode BENCH_MANAGED(WideNode) {
  WideNode() = default;
  WideNode(Local<WideNode> left, Local<WideNode> right)
      : left(std::move(left)), right(std::move(right)) {}

  Ptr<WideNode> left{};
  Ptr<WideNode> right{};
  int i = 0;
  int j = 0;
  BENCH_FIELDS(WideNode, left, right, i, j);
};

constexpr std::size_t kLeastDepth = 4;

constexpr std::size_t TreeSize(std::size_t depth) { return (std::size_t{2} << depth) - 1; }

template <class Node>
Local<Node> BuildBottomUp(std::size_t depth) {
  if (depth == 0) return Make<Node>();
  Local<Node> left = BuildBottomUp<Node>(depth - 1);
  Local<Node> right = BuildBottomUp<Node>(depth - 1);
  return Make<Node>(std::move(left), std::move(right));
}

inline void Populate(WideNode& node, std::size_t depth) {
  if (depth == 0) return;
  node.left = Make<WideNode>();
  node.right = Make<WideNode>();
  Populate(*node.left, depth - 1);
  Populate(*node.right, depth - 1);
}

inline Local<WideNode> BuildTopDown(std::size_t depth) {
  Local<WideNode> root = Make<WideNode>();
  Populate(*root, depth);
  return root;
}

template <class Node>
std::size_t CountNodes(const Node& node) {
  return node.left ? 1 + CountNodes(*node.left) + CountNodes(*node.right) : 1;
}

inline std::size_t LeftDepth(const WideNode& node) {
  return node.left ? 1 + LeftDepth(*node.left) : 0;
}

// Checks each tree and follows it with a safe point. Small trees share a unit of work, so that
// reading the clock does not show.
class Forest {
 public:
  void EndTree(std::size_t depth, bool whole) {
    correct_ &= whole;
    SafePoint();
    nodes_ += TreeSize(depth);
    if (nodes_ < unit_end_) return;
    unit_end_ = nodes_ + kUnitNodes;
    timer_.EndUnit();
  }

  Result Finish() {
    Result result = timer_.Stop();
    result.correct = correct_;
    result.checksum = nodes_;
    return result;
  }

 private:
  static constexpr std::size_t kUnitNodes = 30'000;

  Timer timer_;
  std::size_t nodes_ = 0;
  std::size_t unit_end_ = 0;
  bool correct_ = true;
};

// Not inlined, so that no copy of the pointer stays in the caller's frame.
[[gnu::noinline]] inline bool BuildAndCount(std::size_t depth) {
  return CountNodes(*BuildBottomUp<TreeNode>(depth)) == TreeSize(depth);
}

[[gnu::noinline]] inline bool BuildAndDrop(Local<WideNode> (*build)(std::size_t),
                                           std::size_t depth) {
  return LeftDepth(*build(depth)) == depth;
}

// As the Benchmarks Game describes it.
inline Result BinaryTrees(Load load) {
  const std::size_t most = load.size;
  Forest forest;
  forest.EndTree(most + 1, BuildAndCount(most + 1));
  const Root<TreeNode> long_lived = BuildBottomUp<TreeNode>(most);
  for (std::size_t pass = 0; pass < load.count; ++pass) {
    for (std::size_t depth = kLeastDepth; depth <= most; depth += 2) {
      for (std::size_t left = std::size_t{1} << (most - depth + kLeastDepth); left != 0; --left) {
        forest.EndTree(depth, BuildAndCount(depth));
      }
    }
  }
  forest.EndTree(most, CountNodes(*long_lived) == TreeSize(most));
  return forest.Finish();
}

// Ellis, Kovac and Boehm's: trees built from the top and from the bottom, beside a tree and an
// array that last.
inline Result GcBench(Load load) {
  constexpr std::size_t kNumbers = 500'000;
  const std::size_t most = load.size;
  const std::size_t stretch = most + 2;
  Forest forest;
  forest.EndTree(stretch, BuildAndDrop(BuildBottomUp<WideNode>, stretch));
  const Root<WideNode> long_lived = BuildTopDown(most);
  Array<double> numbers = MakeArray<double>(kNumbers);
  for (std::size_t index = 1; index < kNumbers / 2; ++index) {
    numbers[index] = 1.0 / static_cast<double>(index);
  }
  for (std::size_t pass = 0; pass < load.count; ++pass) {
    for (std::size_t depth = kLeastDepth; depth <= most; depth += 2) {
      for (const auto build : {BuildTopDown, BuildBottomUp<WideNode>}) {
        for (std::size_t left = 2 * TreeSize(stretch) / TreeSize(depth); left != 0; --left) {
          forest.EndTree(depth, BuildAndDrop(build, depth));
        }
      }
    }
  }
  forest.EndTree(most, CountNodes(*long_lived) == TreeSize(most) && numbers[1000] == 1.0 / 1000);
  return forest.Finish();
}

}  // namespace Bench
// NOLINTEND(performance-move-const-arg)
