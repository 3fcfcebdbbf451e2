// The runs of a case, in order: one for most cases, one for each size of a resizing case. All the
// case's layouts play the same script, and so share its inputs and reference results.
#pragma once

#include <deque>
#include <string>

#include "cases/case.h"
#include "harness/config.h"
#include "harness/verdict/expectation.h"

namespace opgauge {

class Script {
 public:
  /// `bound` must outlive this. The inputs are generated here; the reference runs only when asked.
  Script(const Case& bound, const RunConfig& config);

  const Case& source() const { return source_; }
  size_t size() const { return runs_.size(); }
  Expectation& operator[](size_t run) { return runs_[run]; }

  /// Starts a message about a run; empty if there is only one.
  std::string describe(size_t run) const;

 private:
  const Case& source_;
  std::deque<Expectation> runs_;
};

}  // namespace opgauge
