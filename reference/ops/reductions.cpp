// Sums, means, variances and extremes along dims, and running sums.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "cases/error.h"
#include "reference/ops/extremes.h"
#include "reference/ops/families.h"
#include "reference/ops/moments.h"
#include "reference/ops/operands.h"
#include "reference/ops/sum.h"

namespace opgauge::reference {
namespace {

/// `dim` is a list, one dim or None.
Rows reduced_rows(const Call& call) {
  const ArgumentValue& dim = call->argument("dim");
  if (const auto* one = std::get_if<int64_t>(&dim)) return {call.shape("self"), {*one}};
  return {call.shape("self"), call->has("dim") ? call->integers("dim") : IntList{}};
}

OutputTypes reduced_type(const Call& call, DType dtype) {
  return {{dtype, reduced_rows(call).reduced_shape(call->flag("keepdim"))}};
}

DType summed_dtype(const Call& call) {
  if (call->has("dtype")) return call->dtype("dtype");
  const DType dtype = call.type("self").dtype;
  return is_floating(dtype) ? dtype : DType::Int64;
}

/// A sum converts its terms to the output's dtype before it adds them.
Tensor summed_terms(const Call& call, DType real) {
  const DType dtype = call.output().dtype;
  const Tensor self = call.data("self");
  return widened(dtype == call.type("self").dtype ? self : self.to(dtype), real);
}

Sum sum_along(const Rows& rows, const Tensor& terms) {
  const auto add_up = [&](const Tensor& matrix) {
    Tensor sums(matrix.dtype(), {rows.count()});
    visit_widened(matrix.dtype(), [&]<class T>(T) {
      for (int64_t i = 0; i < rows.count(); ++i) sums.elements<T>()[i] = row_at<T>(matrix, i).sum();
    });
    return sums;
  };
  return {add_up, rows.gather(terms), rows.length()};
}

OutputTypes mean_shape(const Call& call) {
  if (!call->has("dtype")) expect_floating(call, "self");
  const DType dtype = summed_dtype(call);
  require(is_floating(dtype), "dtype must be floating, but is {}", name_of(dtype));
  return reduced_type(call, dtype);
}

Estimates mean_code(const Call& call, const Tensor& terms) {
  const Rows rows = reduced_rows(call);
  const Tensor count = scalar_of(static_cast<double>(rows.length()), terms.dtype());
  return {sum_along(rows, terms).divide(count).estimate(call)};
}

OutputTypes cumsum_shape(const Call& call) {
  reduced_rows(call);
  require(summed_dtype(call) != DType::Bool, "dtype must not be bool");
  return {{summed_dtype(call), call.shape("self")}};
}

Estimates cumsum_code(const Call& call, const Tensor& terms) {
  const Rows rows = reduced_rows(call);
  const auto add_up = [&](const Tensor& matrix) {
    Tensor sums(matrix.type());
    visit_widened(matrix.dtype(), [&]<class T>(T) {
      for (int64_t i = 0; i < rows.count(); ++i) {
        std::partial_sum(row_at<T>(matrix, i).data(), row_at<T>(matrix, i + 1).data(),
                         writable_row_at<T>(sums, i).data());
      }
    });
    return sums;
  };
  Estimate gathered = Sum(add_up, rows.gather(terms), rows.length()).estimate(call);
  if (!gathered.bound) return {{rows.scatter(gathered.value)}};

  // An element has only the terms up to its own. It shares their roundings with its neighbours, so
  // the errors do not average out, and there is no spread.
  const Precision& precision = call.precision();
  int64_t position = 0;
  for (float& bound : gathered.bound.elements<float>()) {
    const int64_t count = position++ % rows.length() + 1;
    if (bound > 0) bound *= precision.sum(count) / precision.sum(rows.length());
  }
  return {{rows.scatter(gathered.value), rows.scatter(gathered.bound)}};
}

OutputTypes variance_shape(const Call& call) {
  expect_floating(call, "self");
  return reduced_type(call, call.type("self").dtype);
}

template <class T>
Estimates variance_code(const Call& call) {
  const Rows rows = reduced_rows(call);
  const Tensor matrix = rows.gather(call.data_as<T>("self"));
  const auto count = static_cast<T>(rows.length());
  const T correction = count / std::max<T>(call->flag("unbiased") ? count - 1 : count, 0);
  const Shape& shape = call.output().shape;
  Estimate result{Tensor(kDTypeOf<T>, shape), Tensor(DType::Float32, shape)};
  for (int64_t i = 0; i < rows.count(); ++i) {
    const auto [value, error] = central_moments<T>(row_at<T>(matrix, i), call.precision()).variance;
    result.value.elements<T>()[i] = value * correction;
    result.bound.elements<float>()[i] = bound_or_open(value * correction, error * correction);
  }
  return {result};
}

OutputTypes extreme_shape(const Call& call, DType dtype) {
  require(reduced_rows(call).length() > 0, "an empty dim has no largest or smallest element");
  return reduced_type(call, dtype);
}

OutputTypes extreme_value_shape(const Call& call) {
  return extreme_shape(call, call.type("self").dtype);
}

OutputTypes extreme_index_shape(const Call& call) {
  expect_not_bool(call, "self");
  return extreme_shape(call, DType::Int64);
}

enum class Extreme { Largest, Smallest };

/// The first NaN, or else the first of the extreme elements.
template <class T>
int64_t extreme_position(const Row<T>& row, Extreme extreme) {
  int64_t best = 0;
  for (int64_t i = 0; i < row.size(); ++i) {
    if (std::isnan(row[i])) return i;
    if (extreme == Extreme::Largest ? row[i] > row[best] : row[i] < row[best]) best = i;
  }
  return best;
}

struct Extremes {
  Tensor values;
  Tensor indices;
};

template <class T>
Extremes find_extremes(const Call& call, Extreme extreme) {
  const Rows rows = reduced_rows(call);
  const Tensor matrix = rows.gather(operand_of<T>(call, "self"));
  Extremes found{Tensor(matrix.dtype(), {rows.count()}), Tensor(DType::Int64, {rows.count()})};
  visit_ordered<T>(matrix, [&]<class Element>(Element) {
    for (int64_t i = 0; i < rows.count(); ++i) {
      const Row<Element> row = row_at<Element>(matrix, i);
      const int64_t position = extreme_position<Element>(row, extreme);
      found.values.elements<Element>()[i] = row[position];
      found.indices.elements<int64_t>()[i] = position;
    }
  });
  return found;
}

auto extreme_code(Extreme extreme, Tensor Extremes::*wanted) {
  return [=]<class T>(T, const Call& call) {
    return Estimates{picked(find_extremes<T>(call, extreme).*wanted, call.output())};
  };
}

}  // namespace

Ops reduction_ops() {
  const std::string summing =
      "(Tensor self, int[1]? dim, bool keepdim=False, ScalarType? dtype=None)";
  const std::string for_value = "(Tensor self, int[1] dim=[], bool keepdim=False)";
  const std::string for_index = "(Tensor self, int? dim=None, bool keepdim=False)";
  return {
      define(
          "aten.sum.dim_IntList" + summing,
          [](const Call& call) { return reduced_type(call, summed_dtype(call)); },
          []<class T>(T, const Call& call) -> Estimates {
            return {sum_along(reduced_rows(call), summed_terms(call, kDTypeOf<T>)).estimate(call)};
          }),
      define("aten.mean.dim" + summing, mean_shape,
             []<class T>(T, const Call& call) { return mean_code(call, call.data_as<T>("self")); }),
      define("aten.cumsum.default(Tensor self, int dim, ScalarType? dtype=None)", cumsum_shape,
             []<class T>(T, const Call& call) {
               return cumsum_code(call, summed_terms(call, kDTypeOf<T>));
             }),
      define("aten.var.dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False)",
             variance_shape, []<class T>(T, const Call& call) { return variance_code<T>(call); }),
      define("aten.amax.default" + for_value, extreme_value_shape,
             extreme_code(Extreme::Largest, &Extremes::values)),
      define("aten.amin.default" + for_value, extreme_value_shape,
             extreme_code(Extreme::Smallest, &Extremes::values)),
      define("aten.argmax.default" + for_index, extreme_index_shape,
             extreme_code(Extreme::Largest, &Extremes::indices)),
      define("aten.argmin.default" + for_index, extreme_index_shape,
             extreme_code(Extreme::Smallest, &Extremes::indices)),
  };
}

}  // namespace opgauge::reference
