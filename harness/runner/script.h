// The runs of a case, in order: one for most cases, one for each size of a resizing case, one for
// each step of a generation. All the case's layouts play the same script, and so share its inputs
// and reference results.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "cases/case.h"
#include "harness/config.h"
#include "harness/verdict/expectation.h"

namespace opgauge {

class Script {
 public:
  /// `bound` must outlive this. The inputs are generated here. The reference runs only when asked,
  /// except in a generation, where it decides each step's token.
  Script(const Case& bound, const RunConfig& config);

  const Case& source() const { return source_; }
  size_t size() const { return warm_up_runs_ + runs_.size(); }
  Expectation& operator[](size_t run) { return runs_[run % runs_.size()]; }

  /// Whether the outputs of the runs, which have no traces yet, leave open if every node is right.
  bool needs_traces(const std::vector<Outputs>& outputs, Tolerances& tolerances, Layout layout);

  /// Of the case's `expected` against the reference.
  const Judgement& judgement_of_expected();

  /// `failure`, with which run it was on and, in a generation, what it does to the next token.
  std::string describe_failure(size_t run, const Outputs& outputs,
                               const std::string& failure) const;

  /// What a generation gives out: the prompt if it is echoed, then the new tokens.
  IntList tokens() const;

 private:
  void add_generation_steps();
  int64_t sample(size_t step, const Tensor& logits) const;
  std::string describe_step(size_t run, const Outputs& outputs, const std::string& failure) const;

  const Case& source_;
  uint64_t seed_;
  std::deque<Expectation> runs_;

  /// A warm-up plays all the runs once more.
  size_t warm_up_runs_ = 0;
  IntList new_tokens_;
  std::optional<Judgement> of_expected_;
};

}  // namespace opgauge
