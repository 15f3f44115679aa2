#include "tools/campaign/Ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "models/runner/Finding.h"
#include "tools/campaign/Cause.h"
#include "tools/campaign/Fuzzer.h"
#include "tools/compiled/Finding.h"

namespace Campaign {
namespace {

constexpr char kIndexFile[] = "index.json";

bool Applies(const Variant& variant, const Snapshot& snapshot) {
  return variant.fixed_in.empty() || variant.snapshot.id == snapshot.id;
}

bool Explains(const Finding& finding, const Evidence& evidence) {
  const Variant& found = evidence.variant;
  return finding.target == evidence.target &&
         std::ranges::any_of(finding.variants, [&](const Variant& known) {
           return Applies(known, found.snapshot) && SameCause(known.cause, found.cause);
         });
}

void Absorb(Finding& finding, Finding& other) {
  finding.hits += other.hits;
  finding.dismissed &= other.dismissed;
  if (finding.regression.empty()) finding.regression = other.regression;
  finding.symptoms.merge(other.symptoms);
  finding.variants.insert(finding.variants.end(), other.variants.begin(), other.variants.end());
  other.variants.clear();
}

// Dismissing what could not be repeated says nothing of a failure that can.
bool Reopens(const Finding& finding, const Variant& found) {
  return found.reproduces && std::ranges::none_of(finding.variants, [&](const Variant& known) {
           return known.reproduces && Applies(known, found.snapshot);
         });
}

// Another trace of what is already on record earns its place only by being the smallest.
bool AddsSomething(const Finding& finding, const Variant& found) {
  const auto rivals = [&](const Variant& known) {
    return Applies(known, found.snapshot) && known.reproduces >= found.reproduces;
  };
  const auto covers = [&](const Variant& known) {
    return rivals(known) && known.size <= found.size &&
           known.cause.features == found.cause.features &&
           std::ranges::includes(known.cause.symptoms, found.cause.symptoms);
  };
  return static_cast<size_t>(std::ranges::count_if(finding.variants, rivals)) < kMaxVariants &&
         std::ranges::none_of(finding.variants, covers);
}

}  // namespace

bool IsOpen(const Finding& finding) {
  return !finding.dismissed && LeadOf(finding).fixed_in.empty();
}

const Variant& LeadOf(const Finding& finding) {
  return *std::ranges::min_element(finding.variants, {}, [](const Variant& variant) {
    return std::tuple(!variant.fixed_in.empty(), !variant.reproduces, !IsTrace(variant),
                      variant.size);
  });
}

bool IsTrace(const Variant& variant) { return variant.file.ends_with(".trace"); }

bool Applies(const Finding& finding, const std::string& target, const Snapshot& snapshot) {
  return finding.target == target &&
         std::ranges::any_of(finding.variants,
                             [&](const Variant& known) { return Applies(known, snapshot); });
}

size_t CountWaitingFailures(const Folder& folder) {
  size_t waiting = FilesIn(folder.Inbox()).size();
  std::error_code no_workers;
  for (const fs::path& desk : fs::directory_iterator(folder.Work(), no_workers)) {
    waiting += fs::exists(Folder::Desk{desk}.Pending());
  }
  return waiting;
}

Finding& FindingNumbered(Index& index, uint64_t id) {
  const auto found = std::ranges::find(index.findings, id, &Finding::id);
  if (found == index.findings.end()) throw std::runtime_error(fmt::format("no finding {}", id));
  return *found;
}

Index Ledger::Read() const {
  const fs::path path = PathOf(kIndexFile);
  Index index = fs::exists(path) ? Load<Index>(path) : Index();
  if (std::ranges::any_of(index.findings, [](auto& each) { return each.variants.empty(); })) {
    throw std::runtime_error(path.native() + " is damaged: a finding has no variants");
  }
  return index;
}

void Ledger::Update(const std::function<void(Index&)>& change) const {
  fs::create_directories(folder_.Findings());
  const Lock lock(PathOf(".lock"));
  lock.Take();
  Index index = Read();
  change(index);
  folder_.Write(PathOf(kIndexFile), Serialise(index));
}

void Ledger::Record(Evidence evidence, const Limits& limits) const {
  Update([&](Index& index) {
    Finding* home = nullptr;
    for (Finding& finding : index.findings) {
      if (!Explains(finding, evidence)) continue;
      if (Reopens(finding, evidence.variant)) finding.dismissed = false;
      if (home == nullptr) {
        home = &finding;
      } else {
        Absorb(*home, finding);
      }
    }
    if (home == nullptr) {
      home = &index.findings.emplace_back();
      home->id = index.next_id++;
      home->target = evidence.target;
    }
    ++home->hits;
    if (home->symptoms.size() < kMaxSymptoms) home->symptoms.insert(evidence.symptom);
    if (AddsSomething(*home, evidence.variant)) {
      Store(evidence, limits);
      home->variants.push_back(evidence.variant);
    }
    std::erase_if(index.findings, [](const Finding& finding) { return finding.variants.empty(); });
  });
}

void Ledger::Store(Evidence& evidence, const Limits& limits) const {
  Variant& variant = evidence.variant;
  std::string stem = variant.kind.substr(0, 40);
  std::ranges::replace_if(stem, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
  stem += '-' + NameForContents(evidence.contents + evidence.log).substr(0, 8);
  variant.log = stem + ".log";
  folder_.Write(PathOf(variant.log), evidence.log);
  if (!evidence.has_input) return;
  const bool compiled = evidence.target == kCompiledTarget;
  variant.file = stem + (compiled ? Compiled::kExtension : evidence.is_trace ? ".trace" : ".input");
  variant.replay = ReplayCommand(evidence.target, variant, limits);
  folder_.Write(PathOf(variant.file), evidence.contents);
  if (!compiled) folder_.Write(PathOf(stem + ".original"), evidence.original);
}

// A campaign from elsewhere must not be able to name a file outside itself.
fs::path Ledger::PathOf(const std::string& name) const {
  return folder_.Findings() / fs::path(name).filename();
}

std::string Ledger::ReplayCommand(const std::string& target, const Variant& variant,
                                  const Limits& limits) const {
  if (variant.file.empty()) return "";
  if (IsTrace(variant) || target == kCompiledTarget)
    return Models::ReplayCommand(PathOf(variant.file));
  const Target& fuzzed = TargetNamed(target);
  std::string command = Models::FuzzerCommand({fuzzed.label, fuzzed.program}, variant.build);
  for (const std::string& flag : FlagsFor(limits)) command += ' ' + flag;
  return command + ' ' + Models::QuoteForShell(PathOf(variant.file).native());
}

}  // namespace Campaign
