#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bitset>
#include <cctype>
#include <charconv>
#include <stdexcept>

#include "models/program/Operations.h"
#include "models/program/Text.h"

namespace Models {
namespace {

constexpr std::string_view kBlanks = " \t";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr size_t kMaxQuotedBytes = 40;

struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void Refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw Malformed(fmt::format(format, std::forward<Args>(args)...));
}

// Safe to show on a terminal, whatever the file held.
std::string Quote(std::string_view word) {
  return fmt::format("{:?}{}", word.substr(0, kMaxQuotedBytes),
                     word.size() > kMaxQuotedBytes ? "..." : "");
}

bool SameWord(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

std::string_view Trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

// Takes the text before the first of `ends`, and leaves the rest.
std::string_view TakeUntil(std::string_view& text, std::string_view ends) {
  const std::string_view taken = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(taken.size());
  return taken;
}

// Empty at the end of the line, or at a comment.
std::string_view TakeWord(std::string_view& line) {
  line = Trim(line);
  return TakeUntil(line, " \t#");
}

uint64_t ParseNumber(std::string_view word, std::string_view name, uint64_t max) {
  const bool hex = SameWord(word.substr(0, 2), "0x");
  const std::string_view digits = word.substr(hex ? 2 : 0);

  uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, hex ? 16 : 10);
  if (error != std::errc() || end != digits.end() || value > max) {
    Refuse("{} must be a number from 0 to {}, not {}", name, max, Quote(word));
  }
  return value;
}

uint64_t ParseValue(const OperandInfo& operand, std::string_view word) {
  if (operand.words.empty()) return ParseNumber(word, operand.name, operand.max);
  for (size_t i = 0; i < operand.words.size(); ++i) {
    if (SameWord(operand.words[i], word)) return i;
  }
  Refuse("{} cannot be {}; use one of: {}", operand.name, Quote(word),
         fmt::join(operand.words, " "));
}

std::string Usage(const OperationInfo& info) {
  std::string usage = fmt::format("write: {}", info.name);
  for (const OperandInfo& operand : info.operands) {
    const char separator = operand.kind == OperandKind::kSlot ? '.' : ' ';
    usage += operand.named ? fmt::format(" [{}=...]", operand.name)
                           : fmt::format("{}<{}>", separator, operand.name);
  }
  return usage;
}

Operands ParseOperands(const OperationInfo& info, std::string_view line) {
  const std::span<const OperandInfo> row = info.operands;
  Operands operands = {};
  size_t next = 0;
  for (; next < row.size() && !row[next].named; ++next) {
    std::string_view word = TakeWord(line);
    if (word.empty()) Refuse("the {} is missing; {}", row[next].name, Usage(info));
    if (next + 1 < row.size() && row[next + 1].kind == OperandKind::kSlot) {
      operands[next] = ParseValue(row[next], TakeUntil(word, "."));
      if (word.empty()) Refuse("the slot is missing; {}", Usage(info));
      word.remove_prefix(1);
      ++next;
    }
    operands[next] = ParseValue(row[next], word);
  }
  std::bitset<kMaxOperands> given;
  for (std::string_view word = TakeWord(line); !word.empty(); word = TakeWord(line)) {
    std::string_view value = word;
    const std::string_view name = TakeUntil(value, "=");
    size_t i = next;
    while (i < row.size() && !SameWord(row[i].name, name)) ++i;
    if (i == row.size() || value.empty()) Refuse("unexpected {}; {}", Quote(word), Usage(info));
    if (given[i]) Refuse("{} is given twice", row[i].name);
    given[i] = true;
    operands[i] = ParseValue(row[i], value.substr(1));
  }
  return operands;
}

class Parser {
 public:
  Parsed Run(std::string_view text) {
    try {
      CheckEncoding(text);
      for (; !text.empty(); ++line_) {
        std::string_view line = TakeUntil(text, "\r\n");
        // Joining files can leave a mark at the start of any line.
        if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
        ParseLine(line);
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
      }
      line_ = 1;
      if (!has_version_) Refuse("the trace is empty; it must begin with \"version {}\"", kVersion);
    } catch (const Malformed& malformed) {
      return {ParseError{line_, malformed.what()}, {}, {}};
    }
    return std::move(parsed_);
  }

 private:
  static void CheckEncoding(std::string_view text) {
    if (text.size() > kMaxTextBytes) {
      Refuse("the trace is larger than the limit of {} MiB", kMaxTextBytes >> 20);
    }
    const bool half_zero = text.size() >= 4 && ((text[0] == 0 && text[2] == 0 && text[1] != 0) ||
                                                (text[1] == 0 && text[3] == 0 && text[0] != 0));
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || half_zero) {
      Refuse("the trace is UTF-16; save it as UTF-8");
    }
  }

  void ParseLine(std::string_view line) {
    const std::string_view keyword = TakeWord(line);
    if (keyword.empty()) return;
    if (SameWord(keyword, "version")) return ParseVersion(line);
    if (!has_version_) {
      Refuse("a trace must begin with \"version {}\", not {}", kVersion, Quote(keyword));
    }
    Program& program = parsed_.program;
    if (SameWord(keyword, "build")) {
      program.provenance.build = TakeName("build", line, program.provenance.build);
      if (!TakeWord(line).empty()) Refuse("a build's name is one word");
    } else if (SameWord(keyword, "failure")) {
      program.provenance.oracle = TakeName("failure", line, program.provenance.oracle);
      program.provenance.difference = Trim(line);
    } else if (SameWord(keyword, HeapSettings().name)) {
      if (has_heap_ || !program.operations.empty()) {
        Refuse("the heap line comes once, before the first operation");
      }
      has_heap_ = true;
      program.heap = ParseOperands(HeapSettings(), line);
    } else {
      const Opcode code = FindOpcode(keyword);
      program.operations.push_back({code, ParseOperands(InfoOf(code), line)});
      parsed_.lines.push_back(line_);
    }
  }

  void ParseVersion(std::string_view line) {
    if (has_version_) Refuse("the version is given twice");
    const std::string_view word = TakeWord(line);
    const uint64_t version = ParseNumber(word, "the version", UINT32_MAX);
    if (version > kVersion) {
      Refuse("the trace is version {}, but this release reads up to version {}; use a later one",
             version, kVersion);
    }
    if (version == 0 || !TakeWord(line).empty()) Refuse("write: version {}", kVersion);
    has_version_ = true;
  }

  static std::string TakeName(std::string_view what, std::string_view& line,
                              const std::string& earlier) {
    if (!earlier.empty()) Refuse("the {} is given twice", what);
    std::string name(TakeWord(line));
    if (name.empty()) Refuse("the {} has no name", what);
    for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return name;
  }

  static Opcode FindOpcode(std::string_view keyword) {
    for (size_t code = 0; code < kOpcodes; ++code) {
      if (SameWord(AllOperations()[code].name, keyword)) return static_cast<Opcode>(code);
    }
    Refuse("unknown operation {}", Quote(keyword));
  }

  Parsed parsed_;
  size_t line_ = 1;
  bool has_version_ = false;
  bool has_heap_ = false;
};

}  // namespace

Parsed Parse(std::string_view text) { return Parser().Run(text); }

}  // namespace Models
