// Plainer arguments and shorter numbers, for the reader of a bug report.
#include <algorithm>
#include <cmath>

#include "cases/fill.h"
#include "harness/edits/case_edits.h"
#include "harness/shrink/search.h"
#include "reference/op.h"

namespace opgauge {
namespace {

/// A large tensor's values are changed a part at a time, not one by one.
constexpr int64_t kMostPartsOfATensor = 16;

double to_digits(double number, int digits) {
  if (number == 0 || !std::isfinite(number)) return number;
  const double step = std::pow(10.0, std::floor(std::log10(std::abs(number))) + 1 - digits);
  return step < 1 ? std::round(number / step) / std::round(1 / step)
                  : std::round(number / step) * step;
}

template <class List>
void add_shorter_lists(const ArgumentValue& value, std::vector<ArgumentValue>& plainer) {
  const auto* list = std::get_if<List>(&value);
  for (size_t dropped = 0; list != nullptr && dropped < list->size(); ++dropped) {
    List shorter = *list;
    shorter.erase(shorter.begin() + dropped);
    plainer.emplace_back(std::move(shorter));
  }
}

std::vector<ArgumentValue> plainer_arguments(const ArgumentValue& value,
                                             const reference::Parameter& parameter) {
  std::vector<ArgumentValue> plainer;
  if (parameter.default_value) plainer.push_back(*parameter.default_value);
  if (parameter.takes_none) plainer.emplace_back(None());
  if (std::holds_alternative<bool>(value)) plainer.emplace_back(false);
  if (const auto* whole = std::get_if<int64_t>(&value); whole != nullptr && *whole < -1) {
    plainer.insert(plainer.end(), {int64_t{-1}, *whole / 2});
  }
  if (const auto* real = std::get_if<double>(&value)) {
    plainer.insert(plainer.end(), {1.0, 2.0, to_digits(*real, 1), to_digits(*real, 3)});
  }
  // PyTorch lets one number stand for all of a window's, but that is no plainer to read.
  const std::string& name = parameter.name;
  const bool is_of_window =
      name == "stride" || name == "dilation" || name == "kernel_size" || name.ends_with("padding");
  if (!is_of_window) add_shorter_lists<IntList>(value, plainer);
  add_shorter_lists<ValueList>(value, plainer);
  return plainer;
}

bool shrink_argument(Search& search, size_t node, size_t argument) {
  const Node current = search.best().graph.nodes[node];
  const auto& parameter = reference::find_op(current.op).signature.parameters[argument];
  for (ArgumentValue& value : plainer_arguments(current.arguments[argument].value, parameter)) {
    Case candidate = search.best();
    candidate.graph.nodes[node].arguments[argument].value = std::move(value);
    if (search.offer(without_unread_inputs(candidate))) return true;
  }
  return false;
}

template <class Change>
bool offer_elements(Search& search, size_t input, int64_t first, int64_t count, Change change) {
  const Tensor data = load(search.best().inputs[input]);
  Tensor changed(DType::Float64, data.shape());
  for (int64_t i = 0; i < data.count(); ++i) {
    const double number = data.number_at(i);
    changed.elements<double>()[i] = i >= first && i < first + count ? change(number) : number;
  }
  Case candidate = search.best();
  candidate.inputs[input] = inline_source(changed.to(data.dtype()));
  return search.offer(std::move(candidate));
}

void shrink_tensor(Search& search, size_t input) {
  // Values that differ show where each element went.
  Case counting = search.best();
  const TensorType type = counting.inputs[input].type;
  counting.inputs[input].data = generate({"cycle", {1, 2, 3, 4, 5, 6, 7, 8, 9}}, type, 0);
  const bool counts_already = load(counting.inputs[input]) == load(search.best().inputs[input]);
  if (counts_already || search.offer(std::move(counting))) return;

  const int64_t count = type.count();
  for (const int64_t length : {count, (count + kMostPartsOfATensor - 1) / kMostPartsOfATensor}) {
    for (int64_t first = 0; first < count && !search.is_out_of_time(); first += length) {
      const auto offer = [&](auto change) {
        return offer_elements(search, input, first, length, change);
      };
      if (offer([](double) { return 1.0; }) || offer([](double x) { return std::round(x); })) {
        offer([](double x) { return to_digits(x, 1); });
        continue;
      }
      for (int digits = 1; digits <= 4; ++digits) {
        if (offer([&](double x) { return to_digits(x, digits); })) break;
      }
    }
  }
}

}  // namespace

void shrink_arguments(Search& search) {
  for (size_t node = 0; node < search.best().graph.nodes.size(); ++node) {
    for (size_t i = 0; i < search.best().graph.nodes[node].arguments.size(); ++i) {
      while (shrink_argument(search, node, i)) {
      }
    }
  }
  for (size_t id = 0; id < search.best().graph.values.size(); ++id) {
    Case in_common_layout = search.best();
    in_common_layout.graph.values[id].layout.reset();
    search.offer(std::move(in_common_layout));
    Case variable = search.best();
    variable.graph.values[id].constant = false;
    search.offer(std::move(variable));
  }
}

void shrink_values(Search& search) {
  for (size_t input = 0; input < search.best().inputs.size(); ++input) {
    if (search.best().inputs[input].later_shapes.empty()) shrink_tensor(search, input);
  }
}

}  // namespace opgauge
