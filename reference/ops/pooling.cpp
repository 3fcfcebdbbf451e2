// Average and max pooling over the last two dims.
#include <algorithm>
#include <cmath>
#include <limits>

#include "cases/error.h"
#include "reference/ops/extremes.h"
#include "reference/ops/families.h"
#include "reference/ops/gemm.h"
#include "reference/ops/operands.h"
#include "reference/ops/sum.h"
#include "reference/ops/window.h"

namespace opgauge::reference {
namespace {

/// The taps of one window that lie inside the input: `first`, and on by the dilation until `end`.
struct Reach {
  int64_t first;
  int64_t end;
};

Reach reach_of(const Window& window, int64_t position) {
  const int64_t start = window.start(position);
  const int64_t skipped = (std::max<int64_t>(-start, 0) + window.dilation - 1) / window.dilation;
  return {start + skipped * window.dilation, std::min(start + window.extent(), window.input)};
}

struct Pool {
  Pool(const Call& call, const IntList& dilation) : shape(call.shape("self")) {
    expect_not_bool(call, "self");
    expect_rank(call, "self", 3, 4);
    require(element_count(std::span(shape).last(3)) > 0, "only the batch of self may be empty");
    const IntList kernel = per_dim(call, "kernel_size", 2, 1);
    const IntList stride =
        call->integers("stride").empty() ? kernel : per_dim(call, "stride", 2, 1);
    const IntList padding = per_dim(call, "padding", 2, 0);
    const auto slide = [&](size_t dim) {
      int64_t& size = shape[shape.size() - 2 + dim];
      require(padding[dim] <= kernel[dim] / 2, "padding {} is more than half the kernel size, {}",
              padding[dim], kernel[dim]);
      Window window{size, kernel[dim], stride[dim], padding[dim], dilation[dim]};
      window.slide(call->flag("ceil_mode"));
      size = window.output;
      return window;
    };
    rows = slide(0);
    columns = slide(1);
  }

  /// Calls `visit(plane, rows, columns)` for each output element, in order.
  template <class Visit>
  void for_each_window(Visit visit) const {
    std::vector<Reach> across(columns.output);
    for (int64_t x = 0; x < columns.output; ++x) across[x] = reach_of(columns, x);
    const int64_t planes = element_count(std::span(shape).first(shape.size() - 2));
    for (int64_t plane = 0; plane < planes; ++plane) {
      for (int64_t y = 0; y < rows.output; ++y) {
        const Reach down = reach_of(rows, y);
        for (const Reach& reach : across) visit(plane, down, reach);
      }
    }
  }

  /// The output's.
  Shape shape;
  Window rows;
  Window columns;
};

OutputTypes avg_pool_shape(const Call& call) {
  const DType dtype = call.type("self").dtype;
  if (dtype != DType::Int64) expect_floating(call, "self");
  require(!call->has("divisor_override") || call->integer("divisor_override") != 0,
          "divisor_override must not be zero");
  return {{dtype, Pool(call, {1, 1}).shape}};
}

Tensor pool_divisors(const Call& call, const Pool& pool) {
  if (call->has("divisor_override")) {
    return Tensor::of<int64_t>({}, {call->integer("divisor_override")});
  }
  const bool with_padding = call->flag("count_include_pad");
  const auto counted = [&](const Window& window, int64_t position) {
    const int64_t margin = with_padding ? window.padding : 0;
    const int64_t start = window.start(position);
    return std::min(start + window.kernel, window.input + margin) - std::max(start, -margin);
  };
  Tensor divisors(DType::Int64, {pool.rows.output, pool.columns.output});
  int64_t* divisor = divisors.elements<int64_t>().data();
  for (int64_t y = 0; y < pool.rows.output; ++y) {
    for (int64_t x = 0; x < pool.columns.output; ++x) {
      *divisor++ = counted(pool.rows, y) * counted(pool.columns, x);
    }
  }
  return divisors;
}

Estimates avg_pool_code(const Call& call, const Tensor& input) {
  const Pool pool(call, {1, 1});
  const auto add_up = [&](const Tensor& terms) {
    Tensor sums(terms.dtype(), pool.shape);
    visit_widened(terms.dtype(), [&]<class T>(T) {
      T* sum = sums.elements<T>().data();
      pool.for_each_window([&](int64_t plane, Reach down, Reach across) {
        *sum++ =
            matrix_at<T>(terms, plane)
                .block(down.first, across.first, down.end - down.first, across.end - across.first)
                .sum();
      });
    });
    return sums;
  };
  const int64_t terms = std::min(pool.rows.kernel, pool.rows.input) *
                        std::min(pool.columns.kernel, pool.columns.input);
  return {
      Sum(add_up, input, terms).divide(pool_divisors(call, pool).to(input.dtype())).estimate(call)};
}

Pool max_pool_of(const Call& call) { return {call, per_dim(call, "dilation", 2, 1)}; }

OutputTypes max_pool_shapes(const Call& call) {
  const Shape shape = max_pool_of(call).shape;
  return {{call.type("self").dtype, shape}, {DType::Int64, shape}};
}

/// What a window gives whose taps all miss the input.
template <class T>
T below_all(DType dtype) {
  if constexpr (std::is_floating_point_v<T>) {
    return -std::numeric_limits<T>::infinity();
  } else {
    return visit_storage(dtype, []<class Stored>(Stored) -> T {
      if constexpr (std::is_integral_v<Stored>) return std::numeric_limits<Stored>::lowest();
      return 0;
    });
  }
}

template <class T>
Estimates max_pool_code(const Call& call) {
  const Pool pool = max_pool_of(call);
  const Tensor input = operand_of<T>(call, "self");
  Tensor values(input.dtype(), pool.shape);
  Tensor indices(DType::Int64, pool.shape);
  visit_ordered<T>(input, [&]<class Element>(Element) {
    const auto lowest = below_all<Element>(call.output().dtype);
    Element* value = values.elements<Element>().data();
    int64_t* index = indices.elements<int64_t>().data();
    pool.for_each_window([&](int64_t plane, Reach down, Reach across) {
      const auto image = matrix_at<Element>(input, plane);
      Element best = lowest;
      int64_t at = down.first * image.cols() + across.first;
      for (int64_t y = down.first; y < down.end; y += pool.rows.dilation) {
        for (int64_t x = across.first; x < across.end; x += pool.columns.dilation) {
          // As in PyTorch: the first of equal values, but the last NaN.
          if (image(y, x) <= best || (std::isnan(best) && !std::isnan(image(y, x)))) continue;
          best = image(y, x);
          at = y * image.cols() + x;
        }
      }
      *value++ = best;
      *index++ = at;
    });
  });
  return {picked(values, call.output()), {indices}};
}

}  // namespace

Ops pooling_ops() {
  const std::string window = "(Tensor self, int[2] kernel_size, int[2] stride=[], int[2] padding=0";
  const std::string max_parameters = window + ", int[2] dilation=1, bool ceil_mode=False)";
  return {
      define("aten.avg_pool2d.default" + window +
                 ", bool ceil_mode=False, bool count_include_pad=True, int? divisor_override=None)",
             avg_pool_shape,
             []<class T>(T, const Call& call) {
               return avg_pool_code(call, operand_of<T>(call, "self"));
             }),
      define("aten.max_pool2d_with_indices.default" + max_parameters, max_pool_shapes,
             []<class T>(T, const Call& call) { return max_pool_code<T>(call); }),
      define(
          "aten.max_pool2d.default" + max_parameters,
          [](const Call& call) { return OutputTypes{max_pool_shapes(call)[0]}; },
          []<class T>(T, const Call& call) { return Estimates{max_pool_code<T>(call)[0]}; }),
  };
}

}  // namespace opgauge::reference
