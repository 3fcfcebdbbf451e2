// Where the deviating elements lie. A place is claimed if it holds all of them, and as many
// elements picked at random would seldom fall into any place of its sort.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include <fmt/format.h>

#include "harness/explain/evidence.h"
#include "harness/verdict/comparison.h"
#include "reference/op.h"

namespace opgauge {
namespace {

constexpr int64_t kTexelLanes = 4;
constexpr double kLargestChanceOfAPlace = 0.005;

struct Region {
  Finding<Place> finding;

  /// How many places of this sort there were to choose from.
  double choices;
  std::function<bool(int64_t flat)> holds;
  bool is_partial_texel = false;
};

/// One dim of a row-major tensor.
struct Axis {
  Axis(const Shape& shape, size_t dim)
      : size(shape[dim]), stride(element_count(std::span(shape).subspan(dim + 1))) {}

  int64_t operator()(int64_t flat) const { return flat / stride % size; }

  int64_t size;
  int64_t stride;
};

/// With leading ones, so that it has a batch, channels, height and width.
Shape padded_to_four(Shape sizes, int64_t filler) {
  if (sizes.size() < 4) sizes.insert(sizes.begin(), 4 - sizes.size(), filler);
  return sizes;
}

size_t packed_dim(const Shape& padded, Layout layout) {
  return padded.size() - (layout == Layout::ChannelsPacked ? 3
                          : layout == Layout::HeightPacked ? 2
                                                           : 1);
}

/// Makes, for each sort of place, the smallest that holds all the deviating elements.
class RegionMaker {
 public:
  explicit RegionMaker(const Evidence& evidence)
      : evidence_(evidence), shape_(evidence.actual.shape()), wrong_(evidence.deviating) {
    const Shape padded = padded_to_four(shape_, 1);
    const Axis packed(padded, packed_dim(padded, evidence.layout));
    if (evidence.layout == Layout::Buffer) {
      add_texel_places(Axis({evidence.actual.count()}, 0), "group of four elements", "the buffer");
      if (packed.size % kTexelLanes != 0) add_texel_places(packed, "group of four", "each row");
    } else {
      add_texel_places(packed, "texel", "the packed dim");
    }
    add_end_of_range();
    for (size_t dim = 0; dim < shape_.size(); ++dim) add_indices(dim);
    add_border();
    add_input_ranges();
  }

  std::vector<Region> regions;

 private:
  template <class Key>
  auto range_of(Key key) const {
    const auto [first, last] = std::ranges::minmax(wrong_, {}, key);
    return std::pair(key(first), key(last));
  }

  void add_texel_places(const Axis& axis, std::string_view group, std::string_view whole) {
    const int64_t tail = (axis.size - 1) / kTexelLanes * kTexelLanes;
    if (range_of(axis).first >= tail) {
      regions.push_back(
          {{Place::TailTexel, fmt::format("in the last {} of {}, which fills {} of its 4 lanes",
                                          group, whole, axis.size - tail)},
           1,
           [=](int64_t flat) { return axis(flat) >= tail; },
           axis.size % kTexelLanes != 0});
    }
    std::array<bool, kTexelLanes> is_hit{};
    for (const int64_t flat : wrong_) is_hit[axis(flat) % kTexelLanes] = true;
    std::vector<int> lanes;
    for (int lane = 0; lane < kTexelLanes; ++lane) {
      if (is_hit[lane]) lanes.push_back(lane);
    }
    regions.push_back(
        {{Place::Lane, fmt::format("in lane{} {} of a {} along {}", lanes.size() > 1 ? "s" : "",
                                   fmt::join(lanes, ", "), group, whole)},
         lanes.size() == 1 ? 4.0 : 14.0,
         [=](int64_t flat) { return is_hit[axis(flat) % kTexelLanes]; }});
  }

  void add_end_of_range() {
    const int64_t first = wrong_.front();
    const int64_t rest = evidence_.actual.count() - first;
    if (2 * std::ssize(wrong_) <= rest) return;
    regions.push_back({{Place::EndOfRange, fmt::format("at the end of the range: the last {} of {}",
                                                       rest, evidence_.actual.count())},
                       1,
                       [=](int64_t flat) { return flat >= first; }});
  }

  void add_indices(size_t dim) {
    constexpr std::array kNouns = {"column", "row", "channel", "batch"};
    const Axis axis(shape_, dim);
    const auto [low, high] = range_of(axis);
    const size_t from_end = shape_.size() - 1 - dim;
    const std::string_view noun = kNouns[std::min<size_t>(from_end, 3)];
    const bool ends = high == axis.size - 1;
    const std::string which = low != high ? fmt::format("{} {} to {}", noun, low, high)
                              : ends      ? fmt::format("the last {}", noun)
                                          : fmt::format("{} {}", noun, low);
    const auto size = static_cast<double>(axis.size);
    const bool at_edge = low == 0 || ends;
    regions.push_back({{from_end < 2 ? Place::RowOrColumn : Place::BatchOrChannel,
                        fmt::format("in {} (dim {}, of size {})", which, dim, axis.size)},
                       at_edge       ? (low == high ? 2 : size)
                       : low == high ? size
                                     : size * size,
                       [axis, low = low, high = high](int64_t flat) {
                         return axis(flat) >= low && axis(flat) <= high;
                       }});
  }

  void add_border() {
    const Shape padded = padded_to_four(shape_, 1);
    const std::array axes = {Axis(padded, padded.size() - 2), Axis(padded, padded.size() - 1)};
    const auto depth = [=](int64_t flat) {
      int64_t least = std::max(axes[0].size, axes[1].size);
      for (const Axis& axis : axes) {
        if (axis.size > 1) least = std::min({least, axis(flat), axis.size - 1 - axis(flat)});
      }
      return least;
    };
    const int64_t width = range_of(depth).second + 1;
    regions.push_back(
        {{Place::Border, fmt::format("on a border of width {} around the last two dims", width)},
         static_cast<double>(width * width),
         [=](int64_t flat) { return depth(flat) < width; }});
  }

  void add_input_ranges() {
    const Computation& computation = evidence_.computation;
    if (computation.node == nullptr || !reference::find_op(computation.node->op).pointwise) return;
    for (const ValueId id : computation.node->inputs()) {
      const Tensor& input = computation.values[static_cast<size_t>(id)];
      if (input.shape() != shape_) continue;
      const std::string& name = computation.graph[id].name;
      add_input_range(name, [input](int64_t flat) { return input.number_at(flat); });
      add_input_range('|' + name + '|',
                      [input](int64_t flat) { return std::abs(input.number_at(flat)); });
    }
  }

  void add_input_values(const std::string& name, const std::function<double(int64_t)>& input) {
    constexpr size_t kMostValuesNamed = 4;
    const auto is_among = [input](const std::vector<float>& values, int64_t flat) {
      return std::ranges::any_of(
          values, [&](float value) { return same_number(value, static_cast<float>(input(flat))); });
    };
    std::vector<float> values;
    for (const int64_t flat : wrong_) {
      if (!is_among(values, flat)) values.push_back(static_cast<float>(input(flat)));
      if (values.size() > kMostValuesNamed) return;
    }
    regions.push_back(
        {{Place::InputRange, fmt::format("where {} is {}", name, fmt::join(values, " or "))},
         std::pow(evidence_.actual.count(), values.size()),
         [=](int64_t flat) { return is_among(values, flat); }});
  }

  void add_input_range(const std::string& name, const std::function<double(int64_t)>& input) {
    add_input_values(name, input);
    if (std::ranges::any_of(wrong_, [&](int64_t flat) { return std::isnan(input(flat)); })) return;
    const auto [low, high] = range_of(input);
    if (low == high) return;
    // Any two of the elements could have been the ends.
    regions.push_back(
        {{Place::InputRange, fmt::format("where {} is from {:g} to {:g}", name, low, high)},
         std::pow(evidence_.actual.count(), 2),
         [input, low = low, high = high](int64_t flat) {
           return input(flat) >= low && input(flat) <= high;
         }});
  }

  const Evidence& evidence_;
  const Shape& shape_;
  const std::vector<int64_t>& wrong_;
};

/// The logarithm of the chance that `picks` of `all` elements lie among `inside`, in any of the
/// region's sort.
double log_chance(const Region& region, size_t picks, size_t inside, size_t all) {
  const auto ways = [&](size_t count) {
    return std::lgamma(count + 1) - std::lgamma(count - picks + 1);
  };
  return ways(inside) - ways(all) + std::log(region.choices);
}

/// Takes the most telling region, and then each that still tells something within those taken.
Places most_telling(std::vector<Region> regions, size_t wrong_count, int64_t element_count) {
  Places places;
  std::vector<int64_t> population(element_count);
  std::iota(population.begin(), population.end(), 0);
  while (!regions.empty()) {
    std::vector<size_t> sizes;
    std::vector<double> chances;
    for (const Region& region : regions) {
      sizes.push_back(std::ranges::count_if(population, std::cref(region.holds)));
      chances.push_back(log_chance(region, wrong_count, sizes.back(), population.size()));
    }
    const size_t best = std::ranges::min_element(chances) - chances.begin();
    const double limit = std::log(kLargestChanceOfAPlace);
    if (chances[best] > limit) break;
    std::erase_if(population, std::not_fn(std::cref(regions[best].holds)));

    // One set of elements may have several names. A tail texel is worth naming in any event.
    std::vector<Region> left;
    for (size_t i = 0; i < regions.size(); ++i) {
      const Place kind = regions[i].finding.kind;
      const bool is_named =
          kind == Place::InputRange && i != best && regions[best].finding.kind == Place::InputRange;
      if (chances[i] > limit || (sizes[i] != sizes[best] && kind != Place::TailTexel)) {
        left.push_back(std::move(regions[i]));
      } else if (!is_named) {
        places.push_back(regions[i].finding);
      }
    }
    regions = std::move(left);
  }
  // It says little alone, but a partly filled texel around a place that was found is the likely
  // why.
  const auto around = std::ranges::find_if(regions, [&](const Region& region) {
    return region.is_partial_texel && std::ranges::all_of(population, std::cref(region.holds));
  });
  const bool is_named = std::ranges::count(places, Place::TailTexel, &Finding<Place>::kind) > 0;
  if (!places.empty() && !is_named && around != regions.end()) places.push_back(around->finding);
  return places;
}

}  // namespace

Places find_places(const Evidence& evidence) {
  const std::vector<int64_t>& wrong = evidence.deviating;
  const Tensor& actual = evidence.actual;
  Places places = most_telling(RegionMaker(evidence).regions, wrong.size(), actual.count());
  if (places.empty() && 2 * std::ssize(wrong) > actual.count()) {
    places.push_back({Place::Everywhere, "everywhere"});
  }
  const auto unwritten =
      std::ranges::count_if(wrong, [&](int64_t flat) { return is_unwritten(actual, flat); });
  // A wrong byte is the poison once in 256 times.
  if (unwritten > 0 && (size_of(actual.dtype()) > 1 || 2 * unwritten > std::ssize(wrong))) {
    places.insert(
        places.begin(),
        {Place::Unwritten,
         fmt::format("{} of them hold the poison that marks unwritten memory", unwritten)});
  }
  return places;
}

std::string device_address(const Shape& index, const Shape& shape, Layout layout) {
  Shape sizes = padded_to_four(shape, 1);
  Shape at = padded_to_four(index, 0);
  const auto flatten = [&](size_t dims) {
    int64_t flat = 0;
    for (size_t dim = 0; dim < dims; ++dim) flat = flat * sizes[dim] + at[dim];
    return flat;
  };
  if (layout == Layout::Buffer) return fmt::format("element {}", flatten(sizes.size()));
  const size_t packed = packed_dim(sizes, layout);
  const int64_t lane = at[packed] % kTexelLanes;
  at[packed] /= kTexelLanes;
  sizes[packed] = (sizes[packed] + kTexelLanes - 1) / kTexelLanes;
  return fmt::format("texel ({}, {}, {}) lane {}", at.back(), at.end()[-2],
                     flatten(sizes.size() - 2), lane);
}

}  // namespace opgauge
