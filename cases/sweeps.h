// The sweeps of one written case: `{"each": [...]}` in place of a value. It steps through their
// combinations, and makes each sweep read as its chosen option, so that the rest of the reader
// never meets one.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cases/json_file.h"

namespace opgauge {

bool is_sweep(const JsonValue& value);

class Sweeps {
 public:
  /// Finds the sweeps in `values`.
  explicit Sweeps(const std::vector<JsonValue>& values);

  /// Puts the sweeps back in place of their options.
  ~Sweeps() { restore(outermost_); }
  Sweeps(const Sweeps&) = delete;
  Sweeps& operator=(const Sweeps&) = delete;

  /// Takes the next combination; the last sweep varies fastest. After the last it returns false.
  bool next();

  /// The chosen values, for an id: short, and safe in a shell and in a glob. Empty without sweeps.
  std::string label() const;

  /// How many JSON values the combination has, without inline data.
  size_t value_count() const { return value_count_; }

 private:
  struct Sweep;

  /// A value, and the outermost sweeps within it.
  struct Option {
    JsonValue written;
    std::vector<Sweep> sweeps;

    /// Without what lies in those sweeps.
    size_t value_count;
  };

  struct Sweep {
    JsonValue written;
    std::vector<Option> options;

    /// The sweeps of one zip share an axis.
    size_t axis;
  };

  struct Axis {
    std::string zip;
    size_t size;
    size_t position = 0;

    /// Whether a sweep of the current combination lies on it.
    bool in_use = false;
  };

  Option read_option(const JsonValue& written);
  Sweep read_sweep(const JsonValue& written);
  size_t axis_for(const JsonValue& sweep, size_t size);
  void choose(const Option& option);
  static void restore(const std::vector<Option>& options);
  std::string positions(const Sweep& sweep) const;

  std::vector<Option> outermost_;
  std::vector<Axis> axes_;

  /// In the order in which the current combination meets them.
  std::vector<size_t> axes_in_use_;
  size_t sweep_count_ = 0;
  size_t value_count_ = 0;
  bool started_ = false;
};

}  // namespace opgauge
