#include "models/reference/Model.h"

#include <utility>

#include "models/reference/TypeRules.h"

namespace Models {

void Model::Reset() {
  if (objects_.empty()) objects_.resize(1);
  last_ = last_old_ = kNull;
  registers = {};
  kept = {};
  extra_roots.clear();
  other_locals.clear();
}

Id Model::Create(ObjectType type, size_t bytes) {
  if (++last_ == objects_.size()) objects_.emplace_back();
  std::vector<Id> slots = std::move(objects_[last_].slots);
  slots.assign(RulesOf(type).slots, kNull);
  objects_[last_] = {.type = type, .bytes = bytes, .slots = std::move(slots)};
  return last_;
}

Id Model::CreateStorage(ObjectType type, size_t bytes, size_t slots) {
  const Id id = Create(type, bytes);
  objects_[id].is_storage = true;
  objects_[id].slots.assign(slots, kNull);
  return id;
}

std::vector<Id>& Model::SlotsOf(Id id) {
  const Id storage = objects_[id].storage;
  return objects_[storage == kNull ? id : storage].slots;
}

bool Model::IsReachable(Id id) const {
  std::vector<Id> next(registers.begin(), registers.begin() + kFirstWeak);
  next.insert(next.end(), extra_roots.begin(), extra_roots.end());
  next.insert(next.end(), other_locals.begin(), other_locals.end());
  std::vector<bool> seen(last_ + 1);
  while (!next.empty()) {
    const Id at = next.back();
    next.pop_back();
    if (at == kNull || seen[at]) continue;
    if (at == id) return true;
    seen[at] = true;
    const ModelObject& object = objects_[at];
    next.push_back(object.storage);
    if (RulesOf(object.type).weak_slots) continue;
    next.insert(next.end(), object.slots.begin(), object.slots.end());
  }
  return false;
}

void Model::SafePoint() {
  for (Id id = 1; id <= last_; ++id) {
    if (objects_[id].fate == Fate::kMustLive) objects_[id].fate = Fate::kMayDie;
  }
  for (size_t i = 0; i < kFirstWeak; ++i) Raise(registers[i], Fate::kMustLive);
  for (const Id id : extra_roots) Raise(id, Fate::kMustLive);
  for (const Id id : other_locals) Raise(id, Fate::kMustLive);
  SpreadFromPending(Fate::kMustLive);
}

void Model::BeginCycle() {
  for (Id id = 1; id <= last_; ++id) {
    if (objects_[id].fate == Fate::kMayDie) objects_[id].fate = Fate::kMustDie;
  }
}

void Model::BeginYoungCycle() {
  for (Id id = 1; id <= last_; ++id) {
    if (objects_[id].fate != Fate::kMayDie) continue;
    if (id > last_old_) {
      objects_[id].fate = Fate::kMustDie;
    } else {
      pending_.push_back(id);
    }
  }
  SpreadFromPending(Fate::kMayDie);
}

void Model::EndCycle() {
  for (Id id = 1; id <= last_; ++id) {
    if (objects_[id].fate == Fate::kMustDie) objects_[id].fate = Fate::kGone;
  }
}

void Model::CancelCycle() {
  for (Id id = 1; id <= last_; ++id) {
    ModelObject& object = objects_[id];
    if (object.fate == Fate::kMustDie && !object.seen_dying) object.fate = Fate::kMayDie;
  }
}

void Model::Revive(Id id) {
  Raise(id, Fate::kMustLive);
  SpreadFromPending(Fate::kMustLive);
}

Census Model::CountUpTo(Fate fate) const {
  Census census;
  for (Id id = 1; id <= last_; ++id) {
    if (objects_[id].fate > fate) continue;
    ++census.objects;
    census.bytes += objects_[id].bytes;
  }
  return census;
}

void Model::Raise(Id id, Fate least) {
  if (id == kNull) return;
  Fate& fate = objects_[id].fate;
  if (fate <= least || fate == Fate::kGone) return;
  fate = least;
  pending_.push_back(id);
}

void Model::SpreadFromPending(Fate least) {
  while (!pending_.empty()) {
    const ModelObject& object = objects_[pending_.back()];
    pending_.pop_back();
    Raise(object.storage, least);
    if (RulesOf(object.type).weak_slots) continue;
    for (const Id target : object.slots) Raise(target, least);
  }
}

}  // namespace Models
