#pragma once

#include <cstddef>
#include <utility>

// Intrusive lists: the collector's bookkeeping must not allocate.
namespace Memory::Internal {

template <class Node>
struct Links {
  Node* previous = nullptr;
  Node* next = nullptr;
};

// New nodes go to the front, so a walk that has begun never meets them.
template <class Node, Links<Node> Node::* kLinks>
class List {
 public:
  [[nodiscard]] Node* First() const { return first_; }
  static Node* Next(const Node& node) { return (node.*kLinks).next; }

  void PushFront(Node& node) {
    node.*kLinks = {nullptr, first_};
    if (first_ != nullptr) (first_->*kLinks).previous = &node;
    first_ = &node;
  }

  void Remove(Node& node) {
    const auto [previous, next] = node.*kLinks;
    (previous != nullptr ? (previous->*kLinks).next : first_) = next;
    if (next != nullptr) (next->*kLinks).previous = previous;
  }

 private:
  Node* first_ = nullptr;
};

// A node is in at most one queue for each link. Assigning an empty queue drops the nodes in
// constant time.
template <class Node, Node* Node::* kNext = &Node::next_queued>
class Queue {
 public:
  [[nodiscard]] Node* Front() const { return front_; }

  void PushBack(Node& node) {
    node.*kNext = nullptr;
    (front_ != nullptr ? back_->*kNext : front_) = &node;
    back_ = &node;
  }

  void PushFront(Node& node) {
    if (front_ == nullptr) back_ = &node;
    node.*kNext = std::exchange(front_, &node);
  }

  Node* Pop() { return front_ != nullptr ? std::exchange(front_, front_->*kNext) : nullptr; }

  // Takes out the first of `most_tried` nodes that matches. Those before it go to the back.
  template <class Predicate>
  Node* PopMatching(std::size_t most_tried, const Predicate& matches) {
    const Node* first_refused = nullptr;
    for (; most_tried != 0 && front_ != first_refused; --most_tried) {
      Node* node = Pop();
      if (matches(*node)) return node;
      PushBack(*node);
      if (first_refused == nullptr) first_refused = node;
    }
    return nullptr;
  }

 private:
  Node* front_ = nullptr;
  Node* back_ = nullptr;
};

}  // namespace Memory::Internal
