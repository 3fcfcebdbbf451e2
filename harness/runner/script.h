// The runs of a case, in order: one for most cases, one for each size of a resizing case, one for
// each step of a generation. All the case's layouts play the same script, and so share its inputs
// and reference results.
#pragma once

#include <deque>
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
};

}  // namespace opgauge
