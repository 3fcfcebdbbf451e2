// The generators behind `generate`, one for each kind of fill. Their parameters have passed
// `check_fill`.
#pragma once

#include <span>

#include "cases/random.h"
#include "cases/tensor.h"

namespace opgauge::fills {

struct Request {
  std::span<const double> parameters;
  const TensorType& type;
  RandomStream random;
};

// Drawn from a distribution: fill_drawn.cpp.
Tensor ordinary(const Request& request);
Tensor uniform(const Request& request);
Tensor normal(const Request& request);
Tensor integers(const Request& request);
Tensor multiples(const Request& request);
Tensor magnitude(const Request& request);
Tensor wide(const Request& request);
Tensor wide_positive(const Request& request);
Tensor full_range(const Request& request);

// Arranged from a set of values: fill_arranged.cpp.
Tensor distinct(const Request& request);
Tensor permutation(const Request& request);
Tensor choice(const Request& request);
Tensor cycle(const Request& request);
Tensor around(const Request& request);
Tensor bit_patterns(const Request& request);
Tensor special(const Request& request);
Tensor sprinkle(const Request& request);

}  // namespace opgauge::fills
