#include "models/compiled/Tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

namespace Compiled {
namespace {

constexpr char kPreamble[] = R"(#include "models/compiled/runtime/Support.h"
using namespace Memory;
using namespace Support;
)";

bool IsWordPart(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

// The generated names in a node's own text.
std::vector<std::string> NamesIn(const Node& node) {
  const std::string text = node.open + ' ' + node.close;
  std::vector<std::string> names;
  for (auto at = text.begin(); at != text.end();) {
    const auto end = std::find_if_not(at, text.end(), IsWordPart);
    if (end - at > 1 && std::isalpha(*at) != 0 && std::all_of(at + 1, end, isdigit)) {
      names.emplace_back(at, end);
    }
    at = end == at ? at + 1 : end;
  }
  return names;
}

std::map<std::string, size_t> CountUses(const Node& root) {
  std::map<std::string, size_t> uses;
  ForEach(root, [&](const Node& node) {
    if (node.role == Role::kEcho) return;
    for (const std::string& name : NamesIn(node)) ++uses[name];
  });
  return uses;
}

Ids Orphans(const Node& file) {
  std::set<std::string> declared;
  ForEach(file, [&](const Node& node) { declared.insert(node.declares); });
  Ids orphans;
  ForEach(file, [&](const Node& node) {
    for (const std::string& name : NamesIn(node)) {
      if (!declared.contains(name)) orphans.insert(node.id);
    }
  });
  return orphans;
}

void Erase(Node& node, const Ids& ids) {
  std::erase_if(node.children, [&](const Node& child) { return ids.contains(child.id); });
  for (Node& child : node.children) Erase(child, ids);
}

bool Unwrap(Node& node, size_t id) {
  const auto found = std::ranges::find(node.children, id, &Node::id);
  if (found == node.children.end()) {
    return std::ranges::any_of(node.children, [&](Node& child) { return Unwrap(child, id); });
  }
  if (found->role != Role::kStatement || found->children.empty()) return false;
  std::vector<Node> inner = std::move(found->children);
  std::erase_if(inner, [](const Node& child) { return child.role == Role::kGuard; });
  node.children.insert(node.children.erase(found), inner.begin(), inner.end());
  return true;
}

void Write(const Node& parent, size_t depth, bool switchable, std::string& source) {
  std::string fields;
  for (const Node& node : parent.children) {
    if (node.role == Role::kField) fields += ", " + node.declares;
  }
  const std::string indent(2 * depth, ' ');
  for (const Node& node : parent.children) {
    std::string open = node.open;
    if (const size_t at = open.find('@'); at != std::string::npos) open.replace(at, 1, fields);
    const bool switched = switchable && node.IsStatement();
    if (depth == 0 && !node.close.empty()) source += '\n';
    if (switched) source += fmt::format("{}if (!turned_off[{}]) {{\n", indent, node.id);
    source += indent + open;
    if (!node.children.empty()) {
      source += '\n';
      Write(node, depth + 1, switchable, source);
      source += indent;
    }
    source += node.close + '\n';
    if (switched) source += indent + "}\n";
  }
}

void Number(Node& node, size_t& next) {
  node.id = next++;
  for (Node& child : node.children) Number(child, next);
}

}  // namespace

void AssignIds(Node& file) {
  size_t next = 0;
  Number(file, next);
}

void ForEach(const Node& node, const std::function<void(const Node&)>& visit) {
  visit(node);
  for (const Node& child : node.children) ForEach(child, visit);
}

Features FeaturesOf(const Node& file) {
  Features features;
  ForEach(file, [&](const Node& node) { features |= node.features; });
  return features;
}

std::vector<std::string> ProgramsIn(const Node& file) {
  std::vector<std::string> names;
  for (const Node& node : file.children) {
    if (node.role == Role::kProgram) names.push_back(node.declares);
  }
  return names;
}

std::string ToSource(const Node& file, bool switchable) {
  std::string source = kPreamble;
  Write(file, 0, switchable, source);
  return source;
}

Node Without(Node file, const Ids& ids) {
  for (Ids going = ids; !going.empty(); going = Orphans(file)) Erase(file, going);
  return file;
}

std::optional<Node> Unwrapped(Node file, size_t id) {
  if (!Unwrap(file, id) || !Orphans(file).empty()) return std::nullopt;
  return file;
}

Node WithoutUnused(Node file, bool fields_too) {
  while (true) {
    std::map<std::string, size_t> uses = CountUses(file);
    Ids unused;
    ForEach(file, [&](const Node& node) {
      const bool removable =
          node.role == Role::kDeclaration || (fields_too && node.role == Role::kField);
      if (removable && uses[node.declares] == CountUses(node)[node.declares])
        unused.insert(node.id);
    });
    if (unused.empty()) return file;
    file = Without(std::move(file), unused);
  }
}

Node WithOnlyPrograms(const Node& file, const std::set<std::string>& names) {
  Ids others;
  for (const Node& node : file.children) {
    if (node.role == Role::kProgram && !names.contains(node.declares)) others.insert(node.id);
  }
  return WithoutUnused(Without(file, others), false);
}

}  // namespace Compiled
