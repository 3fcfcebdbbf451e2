// Sampling images at the coordinates of a grid.
#include <algorithm>
#include <cmath>

#include "cases/error.h"
#include "reference/ops/families.h"
#include "reference/ops/operands.h"
#include "reference/ops/sampling.h"
#include "reference/ops/sum.h"

namespace opgauge::reference {
namespace {

/// In the order of PyTorch's `padding_mode`.
enum class GridPadding : uint8_t { Zeros, Border, Reflection };

OutputTypes grid_sampler_shape(const Call& call) {
  const TensorType& input = call.type("input");
  expect_floating(call, "input");
  expect_dtype(call, "grid", input.dtype);
  expect_rank(call, "input", 4, 4);
  expect_rank(call, "grid", 4, 4);
  const Shape& grid = call.shape("grid");
  expect_shape(call, "grid", {input.shape[0], grid[1], grid[2], 2});
  require(input.shape[2] * input.shape[3] > 0, "the input's height and width must not be empty");
  for (const std::string_view name : {"interpolation_mode", "padding_mode"}) {
    const int64_t mode = call->integer(name);
    require(mode >= 0 && mode <= 2, "{} must be 0, 1 or 2, but is {}", name, mode);
  }
  return {{input.dtype, {input.shape[0], input.shape[1], grid[1], grid[2]}}};
}

/// Keys' cubic convolution kernel, with PyTorch's slope.
double cubic_weight(double distance) {
  constexpr double kSlope = -0.75;
  if (distance <= 1) return ((kSlope + 2) * distance - (kSlope + 3)) * distance * distance + 1;
  return kSlope * (((distance - 5) * distance + 8) * distance - 4);
}

/// One dim of the image.
class GridAxis {
 public:
  GridAxis(const Call& call, int64_t size)
      : size_(static_cast<double>(size)),
        interpolation_(static_cast<Interpolation>(call->integer("interpolation_mode"))),
        padding_(static_cast<GridPadding>(call->integer("padding_mode"))),
        margin_(call->flag("align_corners") ? 0 : 0.5),
        precision_(call.precision()) {}

  /// `position` runs from -1 to 1 across the image.
  template <class T>
  SamplePoint locate(T position) const {
    const double at = (position + 1) * static_cast<T>(span() / 2) - static_cast<T>(margin_);
    // PyTorch's own kernels disagree about such a coordinate.
    if (!std::isfinite(at)) return {.lost = true};
    const double doubt = doubt_about(position);
    const double low = near_image(at - doubt);
    const double high = near_image(at + doubt);
    return {taps_at(near_image(at)), {taps_at(low), taps_at(high)}, high - low > 1};
  }

 private:
  /// The distance, in pixels, from position -1 to 1.
  double span() const { return size_ - 1 + 2 * margin_; }

  double doubt_about(double position) const {
    const double reach = (std::abs(position) + 1) * size_ + 1;
    // With few enough bits every step is exact, and a tie must then round to even.
    const bool exact = reach < std::min(grain_of(position), 1.0) * precision_.exact_integers;
    if (exact && interpolation_ == Interpolation::Nearest) return 0;
    const float folding = padding_ == GridPadding::Reflection ? precision_.division() : 0;
    return (precision_.ulps(2) + folding) * reach / 2;
  }

  /// Unless they are reflected, all coordinates far outside read the same.
  double near_image(double coordinate) const {
    if (padding_ == GridPadding::Reflection) return coordinate;
    return std::clamp(coordinate, -3.0, size_ + 2);
  }

  double padded(double coordinate) const {
    if (padding_ == GridPadding::Zeros) return coordinate;
    if (padding_ == GridPadding::Reflection && span() > 0) {
      coordinate = std::abs(std::remainder(coordinate + margin_, 2 * span())) - margin_;
    }
    return std::clamp(coordinate, 0.0, size_ - 1);
  }

  Taps taps_at(double coordinate) const {
    Taps taps;
    const auto add = [&](double pixel, double weight) {
      if (pixel >= 0 && pixel < size_) taps.add(static_cast<int64_t>(pixel), weight);
    };
    // The cubic pads each of its pixels; the others pad the coordinate.
    const double at = interpolation_ == Interpolation::Cubic ? coordinate : padded(coordinate);
    const double below = std::floor(at);
    const double share = at - below;
    if (interpolation_ == Interpolation::Nearest) {
      add(std::nearbyint(at), 1);
    } else if (interpolation_ == Interpolation::Linear) {
      add(below, 1 - share);
      add(below + 1, share);
    } else {
      for (int i = -1; i <= 2; ++i) add(padded(below + i), cubic_weight(std::abs(share - i)));
    }
    return taps;
  }

  double size_;
  Interpolation interpolation_;
  GridPadding padding_;

  /// How far position -1 lies before the centre of the first pixel.
  double margin_;
  const Precision& precision_;
};

template <class T>
Estimates grid_sampler_code(const Call& call) {
  const Tensor input = call.data_as<T>("input");
  const Tensor grid = call.data_as<T>("grid");
  const GridAxis rows(call, input.shape()[2]);
  const GridAxis columns(call, input.shape()[3]);
  const float relative = interpolation_error(
      static_cast<Interpolation>(call->integer("interpolation_mode")), call.precision());
  const Shape& shape = call.output().shape;
  const int64_t pixels = shape[2] * shape[3];
  Estimate result{Tensor(kDTypeOf<T>, shape), Tensor(DType::Float32, shape)};
  for (int64_t point = 0; point < shape[0] * pixels; ++point) {
    const SamplePoint across = columns.locate(grid.elements<T>()[2 * point]);
    const SamplePoint down = rows.locate(grid.elements<T>()[2 * point + 1]);
    for (int64_t channel = 0; channel < shape[1]; ++channel) {
      const int64_t plane = point / pixels * shape[1] + channel;
      const int64_t at = plane * pixels + point % pixels;
      const auto image = matrix_at<T>(input, plane);
      const T value = interpolate<T>(image, down.taps, across.taps);
      result.value.elements<T>()[at] = value;
      result.bound.elements<float>()[at] = sample_bound<T>(image, down, across, value, relative);
    }
  }
  return {result};
}

}  // namespace

Ops grid_sampler_ops() {
  return {define(
      "aten.grid_sampler_2d.default(Tensor input, Tensor grid, int interpolation_mode, "
      "int padding_mode, bool align_corners)",
      grid_sampler_shape, []<class T>(T, const Call& call) { return grid_sampler_code<T>(call); })};
}

}  // namespace opgauge::reference
