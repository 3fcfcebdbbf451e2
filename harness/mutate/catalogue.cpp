#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "cases/random.h"
#include "harness/mutate/faults.h"

namespace opgauge::mutate {
namespace {

std::string describe_edits(const std::vector<Edit>& edits) {
  std::string text;
  for (const Edit& edit : edits) {
    text += fmt::format("{}{}: {} -> {}", text.empty() ? "" : " | ", edit.function,
                        edit.from.empty() ? "$0" : edit.from, edit.to);
  }
  return text;
}

/// Named, but not yet planted.
Mutant mutant_at(std::string_view where, std::string_view op, const Fault& fault) {
  const size_t dot = where.find('.');
  Mutant mutant = {.name = fmt::format("{}/{}{}{}", where, fault.name, op.empty() ? "" : "/", op),
                   .kind = fault.kind,
                   .target = {.kernel = std::string(where.substr(0, dot)), .op = std::string(op)},
                   .signature = fault.signature,
                   .change = describe_edits(fault.edits),
                   .ignores_resize = fault.kind == kStale};
  if (dot != std::string_view::npos) mutant.target.formulas.emplace_back(where.substr(dot + 1));
  return mutant;
}

class Catalogue {
 public:
  void add(const GeneralFault& general, const std::vector<GeneralTarget>& targets) {
    std::vector<Mutant> candidates;
    for (const GeneralTarget& target : targets) {
      if ((target.work & general.suits) == 0) continue;
      candidates.push_back(mutant_at(target.where, target.op, general.fault));
    }
    thin_out(candidates, general.count);
    for (Mutant& mutant : candidates) add(std::move(mutant), general.fault);
  }

  void add(const SpecificFault& specific) {
    const auto& [where, fault, ops] = specific;
    if (ops.empty()) add(mutant_at(where, "", fault), fault);
    for (const std::string_view op : ops) add(mutant_at(where, op, fault), fault);
  }

  std::vector<Mutant> mutants = token_mutants();

 private:
  void add(Mutant mutant, const Fault& fault) {
    const auto& [kernel, formulas, op] = mutant.target;
    const KernelSource& source = sources_.try_emplace(kernel, kernel).first->second;
    mutant.source = source.edited(formulas.empty() ? "" : formulas[0], fault.edits).value_or("");
    mutants.push_back(std::move(mutant));
  }

  std::map<std::string, KernelSource> sources_;
};

}  // namespace

void thin_out(std::vector<Mutant>& mutants, size_t count, uint64_t seed) {
  if (mutants.size() <= count) return;
  const auto hash = [&](const Mutant& mutant) { return stream_of(mutant.name, seed); };
  std::vector<uint64_t> hashes;
  std::ranges::transform(mutants, std::back_inserter(hashes), hash);
  std::ranges::sort(hashes);
  std::erase_if(mutants, [&](const Mutant& mutant) { return hash(mutant) >= hashes[count]; });
}

std::vector<Mutant> all_mutants() {
  Catalogue catalogue;
  const std::vector<GeneralTarget> targets = general_targets();
  for (const GeneralFault& general : general_faults()) catalogue.add(general, targets);
  for (const SpecificFault& specific : faults_of_pointwise_kernels()) catalogue.add(specific);
  for (const SpecificFault& specific : faults_of_sums_and_moves()) catalogue.add(specific);

  for (Mutant& mutant : catalogue.mutants) mutant.family = family_of(mutant.target);
  std::ranges::sort(catalogue.mutants, {}, &Mutant::name);
  return std::move(catalogue.mutants);
}

}  // namespace opgauge::mutate
