#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "bench/Workload.h"
#include "bench/heaps/Heap.h"

// The shape of Octane's Splay: each node carries a tree of 32 leaves, each with its own string.
// NOLINTBEGIN(performance-move-const-arg): the moves are for shared_ptr.
namespace Bench {

struct Leaf BENCH_MANAGED(Leaf) {
  explicit Leaf(String text) : text(std::move(text)) {}

  std::array<int, 10> numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  String text;
  BENCH_FIELDS(Leaf, numbers, text);
};

template <class Child>
struct Fork BENCH_MANAGED(Fork<Child>) {
  explicit Fork(const String& text) : left(Make<Child>(text)), right(Make<Child>(text)) {}

  Ptr<Child> left;
  Ptr<Child> right;
  BENCH_FIELDS(Fork, left, right);
};

using Payload = Fork<Fork<Fork<Fork<Fork<Leaf>>>>>;

inline String TextFor(std::uint64_t key) {
  String text = "String for key ";
  text.append(std::to_string(key)).append(" in leaf node");
  return text;
}

inline bool Holds(const Leaf& leaf, const String& text) {
  return leaf.text == text && leaf.numbers.back() == 9;
}

template <class Child>
bool Holds(const Fork<Child>& fork, const String& text) {
  return Holds(*fork.left, text) && Holds(*fork.right, text);
}

struct SplayNode BENCH_MANAGED(SplayNode) {
  explicit SplayNode(std::uint64_t key) : key(key), payload(Make<Payload>(TextFor(key))) {}

  std::uint64_t key;
  Ptr<Payload> payload;
  std::array<Ptr<SplayNode>, 2> children{};  // The lesser, then the greater.
  BENCH_FIELDS(SplayNode, key, payload, children);
};

// Top-down. The new root has `key`, or else a key next to it.
inline Local<SplayNode> SplayTo(Local<SplayNode> node, std::uint64_t key) {
  std::array<Ptr<SplayNode>, 2> sides{};
  std::array<Ptr<SplayNode>*, 2> ends{&sides[0], &sides[1]};
  while (key != node->key) {
    const bool way = key > node->key;
    if (!node->children[way]) break;
    if (const std::uint64_t next = node->children[way]->key; key != next && (key > next) == way) {
      Local<SplayNode> child = std::move(node->children[way]);
      node->children[way] = std::move(child->children[!way]);
      child->children[!way] = std::move(node);
      node = std::move(child);
      if (!node->children[way]) break;
    }
    Ptr<SplayNode>& onward = node->children[way];
    *ends[!way] = std::move(node);
    ends[!way] = &onward;
    node = std::move(onward);
  }
  for (const bool way : {false, true}) {
    *ends[way] = std::move(node->children[way]);
    node->children[way] = std::move(sides[way]);
  }
  return node;
}

class SplayTree {
 public:
  void InsertNewKey() {
    std::uint64_t key = 0;
    Local<SplayNode> old_root = std::move(root_);
    do {
      key = random_.Below(std::size_t{1} << 32);
      old_root = SplayTo(std::move(old_root), key);
    } while (old_root->key == key);
    Local<SplayNode> node = Make<SplayNode>(key);
    const bool way = key > old_root->key;
    node->children[way] = std::exchange(old_root->children[way], nullptr);
    node->children[!way] = std::move(old_root);
    root_ = std::move(node);
  }

  // Removes the greatest key below the root's, or else the root.
  void RemoveNeighbour() {
    if (!root_->children[0]) {
      root_ = Local<SplayNode>(root_->children[1]);
      return;
    }
    const Local<SplayNode> greatest = SplayTo(std::move(root_->children[0]), root_->key);
    root_->children[0] = std::move(greatest->children[0]);
  }

  // In order, with every payload whole.
  void Check(std::size_t size, Result& result) const {
    std::vector<const SplayNode*> path;
    std::size_t seen = 0;
    std::uint64_t least = 0;
    const auto descend = [&](const SplayNode& top) {
      path.push_back(&top);
      while (path.back()->children[0]) path.push_back(&*path.back()->children[0]);
    };
    for (descend(*root_); !path.empty(); ++seen) {
      const SplayNode& node = *path.back();
      path.pop_back();
      result.correct &= node.key >= least && Holds(*node.payload, TextFor(node.key));
      result.checksum += node.key;
      least = node.key + 1;
      if (node.children[1]) descend(*node.children[1]);
    }
    result.correct &= seen == size;
  }

 private:
  Random random_;
  Root<SplayNode> root_ = Make<SplayNode>(std::uint64_t{1} << 31);
};

inline Result Splay(Load load) {
  constexpr std::size_t kBatch = 80;
  SplayTree tree;
  for (std::size_t size = 1; size < load.size; ++size) tree.InsertNewKey();
  Collect();
  Timer timer(load.count);
  for (std::size_t batch = 0; batch < load.count; ++batch) {
    for (std::size_t left = kBatch; left != 0; --left) {
      tree.InsertNewKey();
      tree.RemoveNeighbour();
    }
    SafePoint();
    timer.EndUnit();
  }
  Result result = timer.Stop();
  tree.Check(load.size, result);
  return result;
}

}  // namespace Bench
// NOLINTEND(performance-move-const-arg)
