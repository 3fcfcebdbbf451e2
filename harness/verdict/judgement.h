// The verdict on a set of outputs, and why.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/verdict/comparison.h"
#include "harness/verdict/oracle.h"
#include "reports/result.h"

namespace opgauge {

struct Judgement {
  /// Above 1 fails.
  double error_ratio = 0;
  double max_ulp = 0;

  /// The largest share of the scaled bound that was needed, which is what `calibrate` measures.
  double bound_used = 0;
  int64_t worst_element = 0;
  std::string rule;

  /// These two are filled for a failure.
  std::string message;
  Details details;

  bool failed() const { return !(error_ratio <= 1); }

  /// Takes the larger figures of the two, and the words of the first that failed.
  void include(Judgement other);
};

/// The error of each element of one output, against whichever of the oracle's estimates it is
/// nearest to in ratio.
class OutputErrors {
 public:
  OutputErrors(const Tensor& actual, size_t position, Oracle& oracle, const Tolerance& tolerance);

  ElementError at(int64_t flat) const;

  /// The first is against the FP32 reference, the second against float64.
  const std::vector<Comparison>& comparisons() const { return comparisons_; }

 private:
  std::vector<Comparison> comparisons_;
};

/// Holds one output, which must have `type`, against the oracle's at `position`.
Judgement judge_output(const Tensor& actual, const TensorType& type, size_t position,
                       Oracle& oracle, const Tolerance& tolerance);

/// Holds `actual` against the oracle. `ids` names the outputs in `graph`, which has their types.
Judgement judge_outputs(std::span<const Tensor> actual, const Graph& graph,
                        std::span<const ValueId> ids, Oracle& oracle, const Tolerance& tolerance);

}  // namespace opgauge
