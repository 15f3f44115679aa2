#include "fuzz/stress/Objects.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace Stress {
namespace {

std::uint64_t SealOf(std::uint64_t id) { return id * 0x9E3779B97F4A7C15; }
std::string TextOf(std::uint64_t id) { return std::string(id % 40, 'r') + std::to_string(id); }

}  // namespace

Ledger ledger;

void Require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "ASSERTION FAILED: %s\n", what);
  std::abort();
}

Link::Link(Memory::ObjectPtr<Node> node) : target(node), id(node ? node->id : 0) {}

Memory::ObjectPtr<Node> Link::Follow() const {
  Require((target ? target->id : 0) == id, "a pointer names the object that was stored in it");
  if (target) target->Check();
  return target;
}

Receipt::Receipt(std::uint64_t number) : id(number), text(TextOf(number)) { ledger.born.Add(id); }

Receipt::~Receipt() {
  const std::lock_guard lock(ledger.mutex);
  ledger.destroyed.Add(id);
}

Node::Node(bool refuse) : id(ledger.ids.Add() + 1), seal(SealOf(id)) {
  if (id % 4 == 0) receipt = Memory::MakePtr<Receipt>(id);
  if (refuse) throw Refusal{};
  ledger.born.Add(id);
}

Node::~Node() {
  Require(std::exchange(seal, 0) == SealOf(id), "a destructor runs once, on a whole object");
  Require(!Memory::PtrFromThis(this), "a dying object gives no pointer to itself");
  for (const Link& link : links) {
    if (link.target) std::ignore = link.Follow();
  }
  if (id % 64 == 0) std::ignore = Memory::MakePtr<Anchor>();
  ledger.destroyed.Add(id);
}

void Node::Check() const {
  Require(seal == SealOf(id), "a reachable object is whole");
  Require(id % 4 != 0 || (receipt->id == id && receipt->text == TextOf(id)),
          "an object that moves member by member is whole");
}

std::mutex& Node::Guard() const {
  static std::array<std::mutex, 251> guards;
  return guards[id % guards.size()];
}

}  // namespace Stress
