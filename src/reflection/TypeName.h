#pragma once

#include <string_view>

namespace Memory::Reflection {
namespace Detail {

// Both compilers end a function's signature with "[... T = name]".
consteval std::string_view ArgumentOf(std::string_view signature) {
  const std::size_t start = signature.find("T = ") + 4;
  return signature.substr(start, signature.size() - start - 1);
}

template <class T>
consteval const char* TypeSignature() {
  return __PRETTY_FUNCTION__;
}

template <template <class...> class T>
consteval const char* TemplateSignature() {
  return __PRETTY_FUNCTION__;
}

// "vector" for std::vector in any inline namespace; empty for a template outside std. Knowing
// standard templates by name spares Memory.h from including them.
template <template <class...> class T>
consteval std::string_view StdName() {
  const std::string_view name = ArgumentOf(TemplateSignature<T>());
  return name.starts_with("std::") ? name.substr(name.rfind(':') + 1) : std::string_view();
}

}  // namespace Detail

template <class T>
inline constexpr std::string_view kTypeName = Detail::ArgumentOf(Detail::TypeSignature<T>());

}  // namespace Memory::Reflection
