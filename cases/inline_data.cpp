#include "cases/inline_data.h"

#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "cases/half.h"
#include "cases/json_text.h"
#include "cases/number_line.h"

namespace opgauge {
namespace {

Shape nesting_of(JsonValue data) {
  Shape shape;
  while (data.kind() == JsonKind::List) {
    const std::vector<JsonValue> items = data.items();
    shape.push_back(std::ssize(items));
    if (items.empty()) break;
    data = items.front();
  }
  return shape;
}

double rounded_to(double value, DType floating) {
  const auto single = static_cast<float>(value);
  return floating == DType::Float16 ? to_float(to_half(single)) : single;
}

[[noreturn]] void reject_misfit(const JsonValue& element, DType dtype) {
  element.reject(fmt::format("{:.40} does not fit in {}", element.spelling(), name_of(dtype)));
}

double real_element(const JsonValue& element, DType dtype) {
  if (element.kind() == JsonKind::Flag) return element.flag() ? 1 : 0;
  const double value = element.number();
  if (std::isfinite(value) && std::isinf(rounded_to(value, dtype))) reject_misfit(element, dtype);
  return value;
}

int64_t whole_element(const JsonValue& element, DType dtype) {
  if (element.kind() == JsonKind::Flag) return element.flag() ? 1 : 0;
  const double real = element.number();
  if (!std::isfinite(real) || real != std::trunc(real)) reject_misfit(element, dtype);
  const Interval range = finite_range(dtype);
  if (dtype != DType::Int64 && (real < range.least || real > range.most)) {
    reject_misfit(element, dtype);
  }
  return element.integer();
}

template <class T>
void gather_elements(const JsonValue& data, std::span<const int64_t> shape, DType dtype,
                     T (*element_of)(const JsonValue&, DType), std::vector<T>& elements) {
  if (shape.empty()) {
    elements.push_back(element_of(data, dtype));
    return;
  }
  const std::vector<JsonValue> items = data.items();
  if (std::ssize(items) != shape.front()) {
    data.reject(fmt::format("this list has {} items, but the first at its depth has {}",
                            items.size(), shape.front()));
  }
  for (const JsonValue& item : items) {
    gather_elements(item, shape.subspan(1), dtype, element_of, elements);
  }
}

template <class T>
Tensor read_elements(const JsonValue& data, DType dtype, T (*element_of)(const JsonValue&, DType)) {
  const Shape shape = nesting_of(data);
  data.blame([&] { check_shape(shape); });
  std::vector<T> elements;
  gather_elements(data, shape, dtype, element_of, elements);
  return Tensor::of(shape, elements).to(dtype);
}

/// With the fewest digits that round to the same value of the dtype.
std::string short_real(double value, DType dtype) {
  const int usual_digits = dtype == DType::Float16 ? 3 : 7;
  for (int digits = usual_digits; std::isfinite(value) && digits < usual_digits + 3; ++digits) {
    const std::string text = fmt::format("{:.{}g}", value, digits);
    double read = 0;
    std::from_chars(text.data(), text.data() + text.size(), read);
    if (rounded_to(read, dtype) == value) return json_real(read);
  }
  return json_real(value);
}

}  // namespace

Tensor read_inline_data(const JsonValue& data, DType dtype) {
  return is_floating(dtype) ? read_elements(data, dtype, real_element)
                            : read_elements(data, dtype, whole_element);
}

std::string format_inline_data(const Tensor& tensor) {
  const DType dtype = tensor.dtype();
  const Tensor wide = tensor.to(is_floating(dtype) ? DType::Float64 : DType::Int64);
  if (!is_floating(dtype)) return fmt::format("[{}]", fmt::join(wide.elements<int64_t>(), ", "));
  std::vector<std::string> items;
  items.reserve(wide.count());
  for (const double value : wide.elements<double>()) items.push_back(short_real(value, dtype));
  return json_list(items);
}

}  // namespace opgauge
