// A mutant is the built-in delegate with one fault in one kernel. `all_mutants` derives them from
// the shaders; plant.h makes a delegate of one, and mutant_trial.h sets the suite on it.
#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "harness/explain/findings.h"

namespace opgauge::mutate {

/// The place or cause that `explain` ought to name, if the fault has one.
using Signature = std::variant<std::monostate, Place, Cause>;

/// Where a fault is planted, and so which cases can show it.
struct Target {
  std::string kernel;

  /// Empty for all of the kernel's.
  std::vector<std::string> formulas;

  /// If set, such as `mean`, the kernel is at fault only when it runs for that op.
  std::string op;
};

struct Mutant {
  /// `KERNEL[.FORMULA]/FAULT[/OP]`.
  std::string name;
  std::string_view family;
  std::string_view kind;
  Target target;
  Signature signature;

  /// The kernel's GLSL with the fault in it; empty if the fault found no place there.
  std::string source;

  /// The change, as `OLD -> NEW`.
  std::string change;

  /// A kernel keeps nothing from run to run, so this one fault is planted around it.
  bool ignores_resize = false;
};

/// Sorted by name, so that those of one kernel are neighbours.
std::vector<Mutant> all_mutants();

}  // namespace opgauge::mutate
