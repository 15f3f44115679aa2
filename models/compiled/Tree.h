#pragma once

// A generated C++ file as a tree of lines.
//
// Every name that the generator makes is one letter and a number, and is declared once in the file.
// So the text alone says what depends on what. A node holds all that makes it legal, such as its
// null check, so a file stays legal when nodes are removed.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/compiled/Feature.h"

namespace Compiled {

enum class Role : uint8_t {
  kStatement,
  kDeferred,     // A statement whose children run at another time, and so cannot replace it.
  kGuard,        // A statement that leaves its parent, and so goes when its parent does.
  kDeclaration,  // A class, a method or a global.
  kField,
  kProgram,
  kEcho,   // Names a declaration without using it, as a forward declaration does.
  kFixed,  // Goes only with its parent. An @ stands for the names of the parent's fields.
};

struct Node {
  Role role = Role::kStatement;
  std::string open = {};
  std::vector<Node> children = {};
  std::string close = {};
  std::string declares = {};
  Features features = {};
  size_t id = 0;

  [[nodiscard]] bool IsStatement() const { return role <= Role::kGuard; }
};

using Ids = std::set<size_t>;

void AssignIds(Node& file);
// Parents come before their children.
void ForEach(const Node& node, const std::function<void(const Node&)>& visit);
Features FeaturesOf(const Node& file);
std::vector<std::string> ProgramsIn(const Node& file);

// With `switchable`, COMPILED_OFF can turn off any statement by its id.
std::string ToSource(const Node& file, bool switchable = false);

// Also removes whatever used a name that these nodes declared.
Node Without(Node file, const Ids& ids);
// Puts a statement's children in its place. Gives nothing if they need it.
std::optional<Node> Unwrapped(Node file, size_t id);
// Removes the declarations that nothing uses. Removing fields changes the size of objects.
Node WithoutUnused(Node file, bool fields_too);
Node WithOnlyPrograms(const Node& file, const std::set<std::string>& names);

}  // namespace Compiled
