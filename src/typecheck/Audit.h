#pragma once

// What a type check can tell without the type's help.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "memory/Inspector.h"
#include "typecheck/TypeCheck.h"

namespace Memory::Detail {

// A program is a sequence of these many bytes: an operation, its subject, and a seed.
inline constexpr std::size_t kOperationBytes = 8;

[[noreturn]] void FailTypeCheck(const std::string& cause);

// The live blocks that the roots lead to, breadth first.
std::vector<BlockInfo> FindReachable(const Inspector& inspector,
                                     std::span<const RootPtr<const std::byte>> roots);

// Fails if a block's class, or one inside it, has room for a pointer that reflection does not list.
void CheckAllIsListed(const BlockInfo& block, TestedTypes types);

// Fails if a block keeps the address of `gone` where the collector will never update it.
void CheckNoneNames(const BlockInfo& gone, const BlockInfo& block);

}  // namespace Memory::Detail
