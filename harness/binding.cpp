#include "harness/binding.h"

#include "harness/runner/decoder.h"
#include "reference/bind.h"

namespace opgauge {
namespace {

/// Runs `bind`, and gives what it rejects the place of its node in the case's file.
template <class Bind>
void bind_in_place(const Case& source, const std::string& when, Bind bind) {
  try {
    bind();
  } catch (const reference::BindError& error) {
    const std::string node = source.written_as_graph ? fmt::format("/nodes/{}", error.node) : "";
    reject("{}: {} (in {}{})", source.origin.locate(node + error.key), error.what(), source.name,
           when);
  }
}

void bind_at_run(Graph& graph, const Case& source, uint64_t seed, size_t run) {
  bind_in_place(source, run == 0 ? "" : fmt::format(", at size {}", run + 1), [&] {
    reference::bind(graph, source.dtype,
                    [&](ValueId id) { return source.input(static_cast<size_t>(id), seed, run); });
  });
}

void check_decoder_outputs(const Generation& generation, const Graph& graph) {
  const TensorType& logits = graph[graph.outputs[generation.logits]].type;
  require(is_floating(logits.dtype) && logits.rank() > 0 && logits.count() > 0,
          "the logits must be rows of floating values, not {}", describe(logits));
  for (const Generation::Cache& cache : generation.caches) {
    const Value& input = graph.values[cache.input];
    const Value& output = graph[graph.outputs[cache.output]];
    require(input.type == output.type, R"(the cache "{}" is {}, but "{}" is {})", input.name,
            describe(input.type), output.name, describe(output.type));
  }
}

/// Binds the prefill, at which the graph is built, and checks the last step that could come.
void bind_generation(Case& written) {
  const Generation& generation = *written.generation;
  const auto blame = [&](const auto& check) {
    try {
      return check();
    } catch (const InputError& error) {
      reject("{}: {} (in {})", written.origin.locate("/generation"), error.what(), written.name);
    }
  };
  const IntList prompt = blame([&] { return generation.full_prompt(); });
  const std::vector<Tensor> unknown(written.inputs.size());
  bind_in_place(written, "",
                [&] { written.graph = decoder_step(written, unknown, prompt, 0).graph; });
  bind_in_place(written, ", at the end of the context",
                [&] { decoder_step(written, unknown, {prompt.back()}, generation.context - 1); });
  blame([&] { check_decoder_outputs(generation, written.graph); });
}

void check_later_size(const Case& bound, uint64_t seed, size_t run) {
  const Graph resized = graph_of_run(bound, seed, run);
  for (size_t i = 0; i < resized.values.size(); ++i) {
    const Shape& first = bound.graph.values[i].type.shape;
    const Shape& later = resized.values[i].type.shape;
    if (std::ranges::equal(later, first, std::less_equal())) continue;
    reject("{}: value \"{}\" is {} at size {}, which does not fit into its first shape {} (in {})",
           bound.origin.locate(), resized.values[i].name, describe(later), run + 1, describe(first),
           bound.name);
  }
}

}  // namespace

void bind_case(Case& written, uint64_t seed) {
  if (written.generation) return bind_generation(written);
  bind_at_run(written.graph, written, seed, 0);
  for (size_t run = 1; run + 1 < written.run_count(); ++run) check_later_size(written, seed, run);
  if (!written.expected.empty() && written.expected.size() != written.graph.outputs.size()) {
    reject("{}: {} tensors are expected, but there are {} outputs (in {})",
           written.origin.locate("/expected"), written.expected.size(),
           written.graph.outputs.size(), written.name);
  }
}

Graph graph_of_run(const Case& bound, uint64_t seed, size_t run) {
  Graph graph = bound.graph;
  for (size_t input = 0; input < graph.input_count; ++input) {
    graph.values[input].type.shape = bound.input_shape(input, run);
  }
  bind_at_run(graph, bound, seed, run);
  return graph;
}

}  // namespace opgauge
