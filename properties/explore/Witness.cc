#include "properties/explore/Witness.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <stdexcept>
#include <system_error>

#include "models/runner/Isolate.h"

namespace Explore {
namespace {

struct LastProgram {
  Models::Operands heap;
  size_t length;
  std::array<Models::Operation, 4096> operations;
};

}  // namespace

std::optional<Models::Finding> RunWitnessed(const std::function<void(const Announce&)>& search) {
  void* const shared =
      mmap(nullptr, sizeof(LastProgram), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  const auto unmap = [](LastProgram* memory) { munmap(memory, sizeof(LastProgram)); };
  const std::unique_ptr<LastProgram, decltype(unmap)> last(new (shared) LastProgram());

  std::optional<Models::Finding> finding = Models::RunInChild([&] {
    search([&](const Models::Program& program) {
      if (program.operations.size() > last->operations.size()) {
        throw std::length_error("a program of the search is too long to record");
      }
      last->heap = program.heap;
      last->length = program.operations.size();
      std::ranges::copy(program.operations, last->operations.begin());
    });
  });
  if (finding && finding->program.operations.empty()) {
    finding->program.heap = last->heap;
    finding->program.operations.assign(last->operations.begin(),
                                       last->operations.begin() + last->length);
    finding->operation = last->length;
  }
  return finding;
}

}  // namespace Explore
