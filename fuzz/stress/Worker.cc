#include "fuzz/stress/Worker.h"

#include <chrono>
#include <thread>

namespace Stress {

using Memory::ObjectPtr;
using std::chrono::microseconds;

void Worker::WorkOneShift() {
  {
    const Memory::ThreadScope scope(site_.collector, "worker");
    site_.board.joins.Add();
    for (std::size_t left = Below(OneIn(2) ? 20 : 1500); left > 0; --left) {
      if (site_.board.closing.load(std::memory_order_relaxed)) break;
      Act();
      site_.board.actions.Add();
    }
    hands_ = {};
  }
  TradeFromOutside();
}

void Worker::Act() {
  const std::size_t choice = Below(100);
  if (choice < 25) return Make();
  if (choice < 60) return Rewire();
  if (choice < 72) return UseTable();
  if (choice < 82) return Trade();
  if (choice < 87) return CheckIdentity();
  if (choice < 98) return Pause();
  Collect();
}

ObjectPtr<Node> Worker::Held() {
  Link& hand = Hand();
  if (!hand.target) hand = Link(Memory::MakePtr<Node>(false));
  return hand.Follow();
}

void Worker::Make() {
  try {
    Hand() = Link(Memory::MakePtr<Node>(OneIn(50)));
  } catch (const Refusal&) {
    std::ignore = Memory::MakeArray<std::uint64_t>(Below(OneIn(10) ? 20'000 : 200));
  }
}

Link& Worker::MemberOf(Node& node) {
  const auto grown = [&](auto& links) -> Link& {
    if (links.size() < 12) links.emplace_back();
    if (links.size() > 1 && OneIn(8)) links.erase(links.begin());
    return links[Below(links.size())];
  };
  switch (Below(6)) {
    case 0:
      return grown(node.bag);
    case 1:
      return grown(node.list);
    case 2:
      if (!node.table) node.table = Memory::MakeArray<Link>(OneIn(40) ? 1500 : 5);
      return node.table[Below(node.table.size())];
    case 3:
      if (!node.anchor) node.anchor = Memory::MakePtr<Anchor>();
      return node.anchor->link;
    default:
      return node.links[Below(node.links.size())];
  }
}

// Takes the old target in hand, so that an object often lives by a local alone.
void Worker::Rewire() {
  const ObjectPtr<Node> node = Held();
  const ObjectPtr<Node> other = Held();
  const std::lock_guard lock(node->Guard());
  Link& member = MemberOf(*node);
  if (member.Follow()) Hand() = member;
  if (OneIn(2)) member = node->MayPointTo(*other) ? Link(other) : Link();
}

void Worker::UseTable() {
  const std::size_t row = Below(Board::kTableSize / site_.threads / 8) * 8;
  Link& element = site_.board.table[row * site_.threads + index_];
  if (OneIn(8)) Pause();
  if (element.Follow() && OneIn(4)) Hand() = element;
  element = OneIn(2) ? Link(Memory::MakePtr<Node>(false)) : Link();
}

void Worker::Trade() {
  Parcel parcel;
  if (OneIn(3)) {
    parcel = Parcel(Held(), !OneIn(3), OneIn(8));
    site_.board.Swap(random_(), parcel);
  } else {
    parcel = site_.board.Copy(random_());
  }
  if (OneIn(4)) Pause();
  if (const ObjectPtr<Node> node = parcel.Open()) Hand() = Link(node);
}

void Worker::CheckIdentity() {
  const ObjectPtr<Node> node = Held();
  const std::size_t hash = std::hash<ObjectPtr<Node>>()(node);
  Node* const address = node.Get();
  Pause();
  Require(Memory::PtrFromThis(address) == node, "an object that a local names stays put");
  const ObjectPtr<Node> other = Held();
  Require((node == other) == (node->id == other->id), "== tells objects apart");
  const std::lock_guard lock(node->Guard());
  Require(node->hash == 0 || node->hash == hash, "every thread sees one hash for an object");
  node->hash = hash;
}

void Worker::Pause() {
  if (OneIn(20)) {
    const Memory::BlockingScope blocking;
    if (OneIn(10)) std::this_thread::sleep_for(microseconds(Below(300)));
    if (OneIn(3)) TradeFromOutside();
    if (OneIn(3)) {
      const Memory::ThreadScope callback;
      Make();
    }
  } else if (OneIn(20)) {
    if (const std::unique_lock lock(ledger.mutex, std::try_to_lock); lock) Memory::Safepoint();
  } else {
    Memory::Safepoint();
  }
}

void Worker::Collect() {
  if (OneIn(200)) return Memory::Collect({.move_all = OneIn(2)});
  if (OneIn(200)) {
    const Memory::VerifyResult result = site_.collector.Verify();
    return Require(result.ok, result.message.c_str());
  }
  if (OneIn(400)) std::ignore = site_.collector.GetTypeStats();
  if (OneIn(20)) Require(site_.collector.GetStats().threads > 0, "a joined thread is counted");
  if (site_.inspector == nullptr || OneIn(4)) {
    return OneIn(10) ? Memory::Step() : Memory::Step(microseconds(Below(500)));
  }
  if (OneIn(4)) return site_.inspector->StartYoungCycle();
  if (OneIn(8)) return site_.inspector->StartCycle(static_cast<Memory::MovePolicy>(Below(4)));
  site_.inspector->StepWork(Below(2000));
}

void Worker::TradeFromOutside() {
  for (std::size_t left = Below(4); left > 0; --left) {
    Parcel parcel = site_.board.Copy(random_());
    Require(!parcel.root || parcel.weak, "a weak pointer to a rooted object has not expired");
    if (OneIn(2)) site_.board.Swap(random_(), parcel);
  }
}

}  // namespace Stress
