#include "cases/sweeps.h"

#include <algorithm>

#include "cases/limits.h"
#include "cases/sweep_label.h"

namespace opgauge {
namespace {

bool is_options_or_shared_data(std::string_view key, const JsonValue& list) {
  return key == "each" || (key == "data" && list.objects_with("each").empty());
}

}  // namespace

bool is_sweep(const JsonValue& value) {
  return value.kind() == JsonKind::Object && value.find("each");
}

Sweeps::Sweeps(const std::vector<JsonValue>& values) {
  for (const JsonValue& value : values) outermost_.push_back(read_option(value));
}

bool Sweeps::next() {
  if (started_) {
    while (!axes_in_use_.empty()) {
      Axis& axis = axes_[axes_in_use_.back()];
      if (++axis.position < axis.size) break;
      axis.position = 0;
      axes_in_use_.pop_back();
    }
    if (axes_in_use_.empty()) return false;
  }
  started_ = true;
  for (Axis& axis : axes_) axis.in_use = false;
  axes_in_use_.clear();
  value_count_ = 0;
  for (const Option& value : outermost_) choose(value);
  return true;
}

std::string Sweeps::label() const {
  std::string label;
  for (const Option& value : outermost_) {
    for (const Sweep& sweep : value.sweeps) {
      if (!label.empty()) label += ',';
      label += label_of_option(sweep.written.key(), sweep.written.current(), positions(sweep));
    }
  }
  if (label.size() <= kLongestSweepLabel) return label;
  label = "@";
  for (const size_t axis : axes_in_use_) label += std::to_string(axes_[axis].position) + '.';
  label.pop_back();
  return label;
}

Sweeps::Option Sweeps::read_option(const JsonValue& written) {
  Option option{written, {}, written.value_count(is_options_or_shared_data)};
  for (const JsonValue& sweep : written.objects_with("each"))
    option.sweeps.push_back(read_sweep(sweep));
  return option;
}

Sweeps::Sweep Sweeps::read_sweep(const JsonValue& written) {
  if (++sweep_count_ > kMaxSweepsPerCase) {
    written.reject(fmt::format("past the limit of {} sweeps in a case", kMaxSweepsPerCase));
  }
  written.allow_keys({"each", "zip"});
  const std::vector<JsonValue> options = written["each"].items();
  if (options.empty()) written["each"].reject("a sweep needs at least one value");
  Sweep sweep{written, {}, axis_for(written, options.size())};
  for (const JsonValue& option : options) sweep.options.push_back(read_option(option));
  return sweep;
}

size_t Sweeps::axis_for(const JsonValue& sweep, size_t size) {
  const std::optional<JsonValue> zip = sweep.find("zip");
  const std::string name = zip ? zip->text() : "";
  const auto shared = name.empty() ? axes_.end() : std::ranges::find(axes_, name, &Axis::zip);
  if (shared == axes_.end()) {
    axes_.push_back({name, size});
    return axes_.size() - 1;
  }
  if (shared->size != size) {
    sweep.reject(fmt::format(R"(this sweep has {} values, but the first of zip "{:.100}" has {})",
                             size, name, shared->size));
  }
  return shared - axes_.begin();
}

void Sweeps::choose(const Option& option) {
  value_count_ += option.value_count;
  for (const Sweep& sweep : option.sweeps) {
    Axis& axis = axes_[sweep.axis];
    if (!std::exchange(axis.in_use, true)) axes_in_use_.push_back(sweep.axis);
    sweep.written.substitute(sweep.options[axis.position].written);
    choose(sweep.options[axis.position]);
  }
}

void Sweeps::restore(const std::vector<Option>& options) {
  for (const Option& option : options) {
    for (const Sweep& sweep : option.sweeps) {
      sweep.written.substitute(sweep.written);
      restore(sweep.options);
    }
  }
}

std::string Sweeps::positions(const Sweep& sweep) const {
  const size_t position = axes_[sweep.axis].position;
  std::string text = std::to_string(position);
  for (const Sweep& inner : sweep.options[position].sweeps) text += '.' + positions(inner);
  return text;
}

}  // namespace opgauge
