#pragma once

// The random classes and globals of one file. Its programs share them, and so share the cost of
// compiling their containers.

#include <deque>
#include <map>
#include <vector>

#include "models/compiled/Random.h"
#include "models/compiled/Tree.h"
#include "models/compiled/Type.h"

namespace Compiled {

class Schema {
 public:
  explicit Schema(Random& random);

  [[nodiscard]] const std::vector<const Record*>& Classes() const { return classes_; }
  [[nodiscard]] const std::vector<Field>& Globals() const { return globals_; }
  [[nodiscard]] bool HasLargeClass() const { return has_large_class_; }
  const Type* TypeOf(const Type& type) { return types_.Get(type); }

  void DeclareMethod(const Record& owner, const Node& declaration);
  // All that comes before the methods and the programs.
  [[nodiscard]] std::vector<Node> Declarations() const;

 private:
  const Type* NewLeaf();
  const Type* NewType(size_t depth);
  const Type* NewFieldType();
  Node AddField(Record& record, const Type* type, bool is_private);
  void AddStruct();
  void DefineClass(Record& record);
  void AddDestructor(const Record& record, Node& definition);

  Random& random_;
  Types types_;
  std::deque<Record> records_;
  std::vector<const Record*> classes_;
  std::vector<const Record*> structs_;
  std::vector<const Type*> field_types_;
  std::vector<Field> globals_;
  std::map<const Record*, Node> definitions_;
  bool destructors_read_;
  bool has_large_class_ = false;
};

}  // namespace Compiled
