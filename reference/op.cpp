#include "reference/op.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <string>

#include "cases/error.h"
#include "reference/ops/families.h"

namespace opgauge::reference {
namespace {

const std::string& name_of_op(const Op& op) { return op.signature.name; }

Ops join_families() {
  const std::vector<Ops (*)()> families = {
      // Elementwise, and moving elements about.
      transcendental_ops,
      algebraic_ops,
      activation_ops,
      arithmetic_ops,
      division_ops,
      comparison_ops,
      rearranging_ops,
      assembling_ops,
      indexing_ops,
      advanced_index_ops,
      creation_ops,

      // Sums of many terms, and what is built from them.
      product_ops,
      convolution_ops,
      pooling_ops,
      reduction_ops,
      norm_ops,
      softmax_ops,
      attention_ops,
      rotary_ops,
      upsample_ops,
      grid_sampler_ops,
      quantization_ops,
      quantized_weight_ops,
  };
  Ops ops;
  for (const auto family : families) std::ranges::move(family(), std::back_inserter(ops));
  std::ranges::sort(ops, {}, name_of_op);
  return ops;
}

std::string canonical_spelling(std::string_view written) {
  constexpr std::string_view kPrefix = "torch.ops.";
  std::string name(written.starts_with(kPrefix) ? written.substr(kPrefix.size()) : written);
  if (const size_t at = name.find("::"); at != std::string::npos) name.replace(at, 2, ".");
  return std::ranges::count(name, '.') == 1 ? name + ".default" : name;
}

/// The op that is likely meant by a name with a namespace and an overload, or else all ops.
std::vector<std::string> candidates_for(std::string_view canonical) {
  static const std::map<std::string_view, std::string_view> decomposed = {
      {"conv1d", "convolution"},
      {"conv2d", "convolution"},
      {"conv_transpose2d", "convolution"},
      {"matmul", "mm"},
      {"softmax", "_softmax"},
      {"log_softmax", "_log_softmax"},
      {"layer_norm", "native_layer_norm"},
      {"group_norm", "native_group_norm"},
      {"batch_norm", "_native_batch_norm_legit_no_training"},
      {"reshape", "view_copy"},
      {"transpose", "permute_copy"}};
  std::string_view bare = canonical.substr(canonical.find('.') + 1);
  bare = bare.substr(0, bare.find('.'));
  if (const auto found = decomposed.find(bare); found != decomposed.end()) {
    return {fmt::format("aten.{}.default", found->second)};
  }
  std::vector<std::string> names;
  std::ranges::transform(all_ops(), std::back_inserter(names), name_of_op);
  return names;
}

}  // namespace

const Ops& all_ops() {
  static const Ops ops = join_families();
  return ops;
}

const Op& find_op(std::string_view name) {
  const std::string canonical = canonical_spelling(name);
  const auto found = std::ranges::lower_bound(all_ops(), canonical, {}, name_of_op);
  if (found != all_ops().end() && name_of_op(*found) == canonical) return *found;
  throw InputError(unknown_name("op", name, candidates_for(canonical)));
}

}  // namespace opgauge::reference
