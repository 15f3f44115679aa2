// Runs a fuzz target once on each file named, so that a corpus is a test under any compiler.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);
extern "C" [[gnu::weak]] int LLVMFuzzerInitialize(int* argc, char*** argv);

// Custom mutators link against this part of libFuzzer.
extern "C" size_t LLVMFuzzerMutate(uint8_t* /*data*/, size_t /*size*/, size_t /*max_size*/) {
  std::fputs("LLVMFuzzerMutate was called during a replay, which has no libFuzzer.\n", stderr);
  std::abort();
}

namespace {

bool Replay(const char* path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  // Exactly the input's size, so that ASan sees a read past its end.
  std::vector<char> input(error ? 0 : size);
  std::ifstream file(path, std::ios::binary);
  if (error || !file.read(input.data(), std::ssize(input))) {
    std::fprintf(stderr, "%s: %s\n", path, error ? error.message().c_str() : "cannot be read");
    return false;
  }
  std::fprintf(stderr, "Replaying %s\n", path);
  LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(input.data()), input.size());
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  if (LLVMFuzzerInitialize != nullptr) LLVMFuzzerInitialize(&argc, &argv);
  if (argc < 2) {
    std::fprintf(stderr, "Usage: %s INPUT...\n", argv[0]);
    return 2;
  }
  for (int i = 1; i < argc; ++i) {
    if (!Replay(argv[i])) return 2;
  }
  return 0;
}
