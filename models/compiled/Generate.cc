#include "models/compiled/Generate.h"

#include <vector>

#include "models/compiled/Writer.h"

namespace Compiled {

Node Generate(uint64_t seed, size_t programs, const Features& avoided) {
  Random random(seed);
  Schema schema(random);
  std::vector<Node> functions;
  for (size_t i = 0; i < programs; ++i) {
    const std::vector<Node> written = Writer(schema, random, avoided).Write();
    functions.insert(functions.end(), written.begin(), written.end());
  }
  Node file = {.role = Role::kFixed, .children = schema.Declarations()};
  file.children.insert(file.children.end(), functions.begin(), functions.end());
  AssignIds(file);
  return WithoutUnused(file, false);
}

}  // namespace Compiled
