// Reading an image between its pixels, for upsampling and grid sampling. A kernel rounds the
// coordinate as well as the sum, so the bound comes from sampling again at either end of the range
// in which the coordinate may lie.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "reference/estimate.h"
#include "reference/ops/gemm.h"
#include "reference/precision.h"

namespace opgauge::reference {

/// In the order of PyTorch's `interpolation_mode`.
enum class Interpolation : uint8_t { Linear, Nearest, Cubic };

/// The pixels that one coordinate reads along its dim. Those in zero padding are left out.
struct Taps {
  void add(int64_t index, double weight) {
    indices[count] = index;
    weights[count++] = weight;
  }

  int count = 0;
  std::array<int64_t, 4> indices{};
  std::array<double, 4> weights{};
};

/// A coordinate along one dim, and the ends of its range.
struct SamplePoint {
  Taps taps;
  std::array<Taps, 2> ends;

  /// The range is wider than a pixel, so that its ends do not tell what lies between.
  bool lost = false;
};

/// The error of the weights and of their sum, over the largest pixel read.
inline float interpolation_error(Interpolation interpolation, const Precision& precision) {
  // A cubic weight is a difference of terms of up to 6, and there are 16 of them.
  if (interpolation == Interpolation::Cubic) return precision.ulps(32);
  return interpolation == Interpolation::Linear ? precision.ulps(4) : 0;
}

template <class T>
T interpolate(const Eigen::Map<const Matrix<T>>& image, const Taps& down, const Taps& across) {
  T sum = 0;
  for (int y = 0; y < down.count; ++y) {
    T row = 0;
    for (int x = 0; x < across.count; ++x) {
      row += static_cast<T>(across.weights[x]) * image(down.indices[y], across.indices[x]);
    }
    sum += static_cast<T>(down.weights[y]) * row;
  }
  return sum;
}

/// The bound of `value`, which `interpolate` gave for the two points.
template <class T>
float sample_bound(const Eigen::Map<const Matrix<T>>& image, const SamplePoint& down,
                   const SamplePoint& across, T value, float relative) {
  if (down.lost || across.lost) return kAnyValue;
  double shift = 0;
  double largest = 0;
  for (const Taps& rows : down.ends) {
    for (const Taps& columns : across.ends) {
      double corner = 0;
      for (int y = 0; y < rows.count; ++y) {
        for (int x = 0; x < columns.count; ++x) {
          const double weight = rows.weights[y] * columns.weights[x];
          const double pixel = image(rows.indices[y], columns.indices[x]);
          if (weight != 0) corner += weight * pixel;
          largest = std::max(largest, std::abs(pixel));
        }
      }
      if (std::isfinite(corner) && std::isfinite(value)) {
        shift = std::max(shift, std::abs(corner - value));
      } else if (corner != value && !(std::isnan(corner) && std::isnan(value))) {
        // A pixel that is not finite may or may not take part.
        return kAnyValue;
      }
    }
  }
  return static_cast<float>(shift + relative * largest);
}

}  // namespace opgauge::reference
