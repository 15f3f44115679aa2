#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "memory/Memory.h"

// Objects that can tell whether they, and what they point to, are whole.
namespace Stress {

void Require(bool holds, const char* what);

// Relaxed, so that counting orders no threads and hides no race.
class Counter {
 public:
  std::uint64_t Add(std::uint64_t amount = 1) {
    return value_.fetch_add(amount, std::memory_order_relaxed);
  }
  [[nodiscard]] std::uint64_t Get() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t> value_ = 0;
};

// Sums of ids, so that a lost destructor cannot cancel a repeated one.
struct Ledger {
  Counter ids;
  Counter born;
  Counter destroyed;
  std::mutex mutex;  // Destructors take it, and threads hold it across safe points.
};
extern Ledger ledger;

struct Node;

// A pointer, and the id of what it must name.
struct Link {
  Link() = default;
  explicit Link(Memory::ObjectPtr<Node> node);
  [[nodiscard]] Memory::ObjectPtr<Node> Follow() const;

  Memory::ObjectPtr<Node> target;
  std::uint64_t id = 0;
  MEMORY_REFLECT(Link, target, id);
  MEMORY_MOVABLE(Link);
};

// Its string moves by its move constructor, and so leaves a shell to destroy.
struct Receipt {
  explicit Receipt(std::uint64_t number);
  ~Receipt();
  Receipt(const Receipt&) = delete;
  Receipt& operator=(const Receipt&) = delete;

  std::uint64_t id;
  std::string text;
  MEMORY_REFLECT(Receipt, id, text);
  MEMORY_MOVABLE(Receipt);
};

struct Anchor {
  Link link;
  MEMORY_REFLECT(Anchor, link);
  MEMORY_IMMOVABLE(Anchor);
};

struct Refusal {};

struct Node {
  explicit Node(bool refuse);
  ~Node();
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  void Check() const;
  // Guards the members after `receipt`. Nobody reaches a safe point with it.
  [[nodiscard]] std::mutex& Guard() const;
  // Only forward in time, so that what a root keeps alive is bounded by that root's age.
  [[nodiscard]] bool MayPointTo(const Node& other) const { return other.id / 512 >= id / 512; }

  std::uint64_t id;
  std::uint64_t seal;
  Memory::ObjectPtr<Receipt> receipt;
  std::size_t hash = 0;
  std::array<Link, 2> links;
  std::vector<Link> bag;
  Memory::Vector<Link> list;
  Memory::ObjectPtr<Link[]> table;
  Memory::ObjectPtr<Anchor> anchor;
  MEMORY_REFLECT(Node, id, seal, receipt, hash, links, bag, list, table, anchor);
  MEMORY_MOVABLE(Node);
};

}  // namespace Stress
