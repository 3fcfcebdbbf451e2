// Draws random cases, by changing written ones until little of them is left.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/fuzz/mutations.h"
#include "harness/suite.h"

namespace opgauge {

class Corpus {
 public:
  /// Rejects a suite with no case to start from.
  explicit Corpus(Suite suite);
  Corpus(const Corpus&) = delete;
  Corpus& operator=(const Corpus&) = delete;

  /// Sorted. `graph` is one of them if the suite has small graphs.
  const std::vector<std::string>& ops() const { return ops_; }

  /// A bound case in all layouts, named `fuzz/OP/NUMBER/DTYPE`, that the reference accepts and
  /// whose result says something. It depends on the arguments and on the op's written cases alone.
  /// Nothing if many attempts gave none.
  std::optional<Case> draw(const std::string& op, uint64_t seed, uint64_t number) const;

 private:
  Suite suite_;
  std::map<std::string, Relatives> by_op_;
  std::vector<std::string> ops_;
};

}  // namespace opgauge
