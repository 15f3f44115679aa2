#include "allocator/Misuse.h"

#include <array>
#include <string_view>

namespace Memory::AllocatorDetail {
namespace {

// A label is a function signature that ends "[T = Knight]" or "[with T = Knight]".
std::string_view TypeInLabel(const char* label) {
  if (label == nullptr) return "raw";
  constexpr std::string_view kBefore = "T = ";
  std::string_view name = label;
  if (const std::size_t start = name.find(kBefore);
      start != std::string_view::npos && name.ends_with(']')) {
    name.remove_prefix(start + kBefore.size());
    name.remove_suffix(1);
  }
  return name;
}

auto Describe(const BlockInfo& block) {
  constexpr std::size_t kLongestType = 400;
  std::array<char, kLongestType + 112> text{};
  const std::string_view type = TypeInLabel(block.type).substr(0, kLongestType);
  std::snprintf(text.data(), text.size(), "allocation #%llu (%.*s, %zu bytes at %p)",
                static_cast<unsigned long long>(block.number), static_cast<int>(type.size()),
                type.data(), block.size, block.address);
  return text;
}

}  // namespace

void Print(const Misuse& misuse, std::FILE* file) {
  const auto description = Describe(misuse.block);
  const char* block = description.data();
  switch (misuse.kind) {
    case Misuse::Kind::kOverrun:
      std::fprintf(file, "Memory: overrun: offset %td, past the end of %s, was written.\n",
                   misuse.detail, block);
      break;
    case Misuse::Kind::kUnderrun:
      std::fprintf(file, "Memory: underrun: offset %td, before the start of %s, was written.\n",
                   misuse.detail, block);
      break;
    case Misuse::Kind::kWriteAfterFree:
      std::fprintf(file, "Memory: use after free: offset %td of %s was written after release.\n",
                   misuse.detail, block);
      break;
    case Misuse::Kind::kDoubleFree:
      std::fprintf(file, "Memory: double free: %s was already released.\n", block);
      break;
    case Misuse::Kind::kForeignPointer:
      std::fprintf(file,
                   "Memory: invalid free: %p did not come from xnew or xxalloc, or was released "
                   "long ago.\n",
                   misuse.block.address);
      break;
    case Misuse::Kind::kInteriorPointer:
      std::fprintf(file,
                   "Memory: invalid free: the pointer is %td bytes into %s. Release the start of "
                   "the block; to delete through a base, give it a virtual destructor.\n",
                   misuse.detail, block);
      break;
    case Misuse::Kind::kWrongSize:
      std::fprintf(file,
                   "Memory: wrong size: %s was released as %zu bytes. Release what was allocated; "
                   "to delete through a base, give it a virtual destructor.\n",
                   block, static_cast<std::size_t>(misuse.detail));
      break;
    case Misuse::Kind::kLeak:
      std::fprintf(file, "Memory: leak: %s was never released.\n", block);
      break;
  }
}

}  // namespace Memory::AllocatorDetail
