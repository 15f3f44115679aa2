#include "models/harness/Loans.h"

#include <algorithm>

namespace Models {
namespace {

bool IsLoanOf(const World& world, size_t local, Id owner) {
  return world.locals[local].is_loan && world.model.registers[kFirstLocal + local] == owner;
}

}  // namespace

// Not by PtrFromThis, which would mark the object, and so hide a fault in finding lenders.
void FollowLender(World& world, const Subject& subject) {
  namespace Detail = Memory::Detail;
  const Address start = subject.type->StartOf(*subject.entity);
  const Detail::Word tag = Detail::TagOf(Detail::HeaderBefore(start));
  world.lenders[subject.id] = Detail::PointerAccess::Make<Memory::WeakPtr<Entity>>(
      {Detail::PointerBits(tag, start, AddressOf(subject.entity))});
}

bool IsLentElsewhere(const World& world, Id owner) {
  for (size_t i = 0; i < world.other_locals.size(); ++i) {
    if (world.other_locals[i].is_loan && world.model.other_locals[i] == owner) return true;
  }
  return false;
}

bool IsLentHere(const World& world, Id owner) {
  for (size_t local = 0; local < kLocals; ++local) {
    if (IsLoanOf(world, local, owner)) return true;
  }
  return false;
}

bool HasAnyLoan(const World& world) {
  return std::ranges::any_of(world.locals, &Local::is_loan) ||
         std::ranges::any_of(world.other_locals, &Local::is_loan);
}

// The word goes too. What it would keep alive later depends on malloc, and runs must repeat.
void EndLoans(World& world, Id owner) {
  for (size_t local = 0; local < kLocals; ++local) {
    if (IsLoanOf(world, local, owner)) SetLocal(world, local, {}, 0, kNull);
  }
}

void SwapLoans(World& world, Id one, Id other) {
  for (size_t local = 0; local < kLocals; ++local) {
    Id& owner = world.model.registers[kFirstLocal + local];
    if (!world.locals[local].is_loan || (owner != one && owner != other)) continue;
    owner = owner == one ? other : one;
  }
}

}  // namespace Models
