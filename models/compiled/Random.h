#pragma once

// The generator's choices and names. A seed gives the same ones with any standard library.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

namespace Compiled {

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  size_t Below(size_t bound) { return engine_() % bound; }
  size_t Between(size_t least, size_t most) { return least + Below(most - least + 1); }
  bool Percent(size_t chance) { return Below(100) < chance; }

  template <class T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }
  template <class T>
  const T& OneOf(const std::vector<T>& choices) {
    return choices[Below(choices.size())];
  }

  // A letter and a number. No other word of a program has that form: see Tree.h.
  std::string Name(char letter) { return letter + std::to_string(++names_); }
  // Tells one call of Support::Pick from the others.
  size_t Site() { return ++sites_; }

 private:
  std::mt19937_64 engine_;
  size_t names_ = 0;
  size_t sites_ = 0;
};

}  // namespace Compiled
