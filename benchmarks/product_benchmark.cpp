// The reference's mm, with its bound, beside a bare Eigen product under the same flags.
#include <Eigen/Core>
#include <benchmark/benchmark.h>

#include "cases/fill.h"
#include "reference/bind.h"
#include "reference/evaluate.h"

namespace opgauge {
namespace {

void bare_eigen_product(benchmark::State& state) {
  const Eigen::MatrixXf left = Eigen::MatrixXf::Random(state.range(), state.range());
  const Eigen::MatrixXf right = Eigen::MatrixXf::Random(state.range(), state.range());
  while (state.KeepRunning()) {
    const Eigen::MatrixXf product = left * right;
    benchmark::DoNotOptimize(product.data());
  }
}

void reference_mm_with_bound(benchmark::State& state) {
  const TensorType type{DType::Float32, {state.range(), state.range()}};
  Graph graph{.input_count = 2};
  graph.nodes.push_back(
      {"aten.mm.default",
       {{"self", graph.add({"self", type})}, {"mat2", graph.add({"mat2", type})}}});
  reference::bind(graph, type.dtype, [](ValueId) { return Tensor(); });
  const std::vector<Tensor> inputs = {generate({}, type, 0), generate({}, type, 1)};
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(evaluate(graph, graph.nodes[0], inputs, reference::Scalar::Float));
  }
}

BENCHMARK(bare_eigen_product)->Arg(1024)->Unit(benchmark::kMillisecond);
BENCHMARK(reference_mm_with_bound)->Arg(1024)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace opgauge
