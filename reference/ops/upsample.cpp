// Resizing images, by the nearest pixel or bilinearly.
#include <algorithm>
#include <cmath>
#include <vector>

#include "cases/error.h"
#include "cases/limits.h"
#include "reference/ops/families.h"
#include "reference/ops/operands.h"
#include "reference/ops/sampling.h"
#include "reference/ops/sum.h"

namespace opgauge::reference {
namespace {

int64_t upsampled_size(const Call& call, size_t dim) {
  if (call->has("output_size")) return call->integers("output_size")[dim];
  const double factor = call->reals("scale_factors")[dim];
  const double size = static_cast<double>(call.shape("input")[dim + 2]) * factor;
  require(size >= 1 && size <= kMaxElements, "scale factor {} gives a size of {}", factor, size);
  return static_cast<int64_t>(size);
}

OutputTypes upsample_shape(const Call& call) {
  TensorType type = call.type("input");
  if (type.dtype != DType::UInt8) expect_floating(call, "input");
  expect_rank(call, "input", 4, 4);
  require(element_count(std::span(type.shape).last(3)) > 0, "only the input's batch may be empty");
  const bool sized = call->has("output_size");
  require(sized != call->has("scale_factors"), "give either output_size or scale_factors");
  const size_t given =
      sized ? call->integers("output_size").size() : call->reals("scale_factors").size();
  require(given == 2, "{} must have 2 values, but has {}", sized ? "output_size" : "scale_factors",
          given);
  for (size_t dim = 0; dim < 2; ++dim) {
    type.shape[dim + 2] = upsampled_size(call, dim);
    require(type.shape[dim + 2] > 0, "output_size must be positive");
  }
  return {type};
}

/// One dim of a resize.
struct Stretch {
  Stretch(const Call& call, size_t dim)
      : input(call.shape("input")[dim + 2]),
        output(call.output().shape[dim + 2]),
        step(call->has("scale_factors") ? 1 / call->reals("scale_factors")[dim]
                                        : static_cast<double>(input) / static_cast<double>(output)),
        precision(call.precision()) {}

  /// How far a kernel's `step * position` may be from `product`. The step is a quotient.
  double doubt(double product) const {
    const bool exact =
        is_power_of_two(step) && 2 * std::max(input, output) < precision.exact_integers;
    return exact ? 0 : (precision.division() + precision.ulps(1.5F)) * product;
  }

  Taps nearest(double coordinate) const {
    Taps taps;
    taps.add(std::clamp<int64_t>(static_cast<int64_t>(coordinate), 0, input - 1), 1);
    return taps;
  }

  Taps linear(double coordinate) const {
    const double inside = std::max(coordinate, 0.0);
    const int64_t index = std::min(static_cast<int64_t>(inside), input - 1);
    const double share = std::min(inside - static_cast<double>(index), 1.0);
    Taps taps;
    taps.add(index, 1 - share);
    taps.add(std::min(index + 1, input - 1), share);
    return taps;
  }

  int64_t input;
  int64_t output;

  /// Input pixels to one output pixel.
  double step;
  const Precision& precision;
};

template <class T>
std::vector<SamplePoint> nearest_points(const Call& call, size_t dim) {
  const Stretch stretch(call, dim);
  std::vector<SamplePoint> points;
  for (int64_t i = 0; i < stretch.output; ++i) {
    const double at = static_cast<T>(stretch.step) * static_cast<T>(i);
    const double doubt = stretch.doubt(at);
    double low = at - doubt;
    double high = at + doubt;
    // Where the size stays or doubles, some of PyTorch's kernels ignore the scale factor.
    if (stretch.output == stretch.input || stretch.output == 2 * stretch.input) {
      const int64_t plain = i * stretch.input / stretch.output;
      low = std::min(low, static_cast<double>(plain));
      high = std::max(high, static_cast<double>(plain));
    }
    points.push_back(
        {stretch.nearest(at), {stretch.nearest(low), stretch.nearest(high)}, doubt > 0.5});
  }
  return points;
}

template <class T>
std::vector<SamplePoint> linear_points(const Call& call, size_t dim) {
  Stretch stretch(call, dim);
  const bool align_corners = call->flag("align_corners");
  if (align_corners) {
    stretch.step = static_cast<double>(stretch.input - 1) /
                   static_cast<double>(std::max<int64_t>(stretch.output - 1, 1));
  }
  // PyTorch copies a dim whose size stays, whatever the scale factor.
  if (stretch.output == stretch.input) stretch.step = 1;
  const T centre = align_corners ? 0 : 0.5;
  std::vector<SamplePoint> points;
  for (int64_t i = 0; i < stretch.output; ++i) {
    const T product = static_cast<T>(stretch.step) * (static_cast<T>(i) + centre);
    const double at = product - centre;
    const double doubt = stretch.doubt(product + centre);
    points.push_back({stretch.linear(at),
                      {stretch.linear(at - doubt), stretch.linear(at + doubt)},
                      doubt > 0.5});
  }
  return points;
}

/// PyTorch rounds bytes after each dim, so a mixed one may be off by one.
template <class T>
void round_to_bytes(Estimate& estimate, Interpolation interpolation) {
  writable_array<T>(estimate.value) = array_of<T>(estimate.value).round();
  estimate.value = estimate.value.to(DType::UInt8);
  if (interpolation == Interpolation::Nearest) return;
  for (float& bound : estimate.bound.elements<float>()) {
    if (bound != kAnyValue) bound = std::floor(bound + 1.5F);
  }
}

template <class T>
Estimates upsample_code(const Call& call, Interpolation interpolation) {
  const auto points =
      interpolation == Interpolation::Nearest ? nearest_points<T> : linear_points<T>;
  const std::vector<SamplePoint> rows = points(call, 0);
  const std::vector<SamplePoint> columns = points(call, 1);
  const float relative = interpolation_error(interpolation, call.precision());
  const Tensor input = call.data_as<T>("input");
  const Shape& shape = call.output().shape;
  Estimate result{Tensor(kDTypeOf<T>, shape), Tensor(DType::Float32, shape)};
  T* value = result.value.elements<T>().data();
  float* bound = result.bound.elements<float>().data();
  for (int64_t plane = 0; plane < shape[0] * shape[1]; ++plane) {
    const auto image = matrix_at<T>(input, plane);
    for (const SamplePoint& down : rows) {
      for (const SamplePoint& across : columns) {
        *value = interpolate<T>(image, down.taps, across.taps);
        *bound++ = sample_bound<T>(image, down, across, *value++, relative);
      }
    }
  }
  if (call.output().dtype == DType::UInt8) round_to_bytes<T>(result, interpolation);
  return {result};
}

auto upsample_by(Interpolation interpolation) {
  return [=]<class T>(T, const Call& call) { return upsample_code<T>(call, interpolation); };
}

}  // namespace

Ops upsample_ops() {
  return {
      define(
          "aten.upsample_nearest2d.vec(Tensor input, int[]? output_size, float[]? scale_factors)",
          upsample_shape, upsample_by(Interpolation::Nearest)),
      define("aten.upsample_bilinear2d.vec(Tensor input, int[]? output_size, bool align_corners, "
             "float[]? scale_factors)",
             upsample_shape, upsample_by(Interpolation::Linear)),
  };
}

}  // namespace opgauge::reference
