#include "cases/generation.h"

#include <algorithm>
#include <cmath>

#include "cases/json_file.h"
#include "cases/limits.h"

namespace opgauge {
namespace {

/// The position of the value that `name` names, among `ids`.
size_t position_among(const std::vector<ValueId>& ids, std::string_view kind, std::string name,
                      const JsonValue& place, const Graph& graph) {
  if (name.starts_with('$')) name.erase(0, 1);
  std::vector<std::string> names;
  std::ranges::transform(ids, std::back_inserter(names),
                         [&](ValueId id) { return graph[id].name; });
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) place.reject(unknown_name(kind, name, names));
  return found - names.begin();
}

size_t changing_input(const std::string& name, const JsonValue& place, const Graph& graph) {
  std::vector<ValueId> inputs(graph.input_count);
  for (size_t i = 0; i < inputs.size(); ++i) inputs[i] = static_cast<ValueId>(i);
  const size_t input = position_among(inputs, "input", name, place, graph);
  if (graph.values[input].constant) place.reject("this input changes, so it cannot be constant");
  return input;
}

size_t input_of_a_step(const JsonValue& name, const Graph& graph) {
  const size_t input = changing_input(name.text(), name, graph);
  const TensorType& type = graph.values[input].type;
  const bool is_index = type.dtype == DType::Int64 || type.dtype == DType::Int32;
  if (!is_index || type.shape.empty() || type.count() != type.shape.back()) {
    name.reject(
        fmt::format("this input must be one row of int64 or int32, not {}", describe(type)));
  }
  return input;
}

size_t graph_output(const JsonValue& name, const Graph& graph) {
  return position_among(graph.outputs, "output", name.text(), name, graph);
}

IntList read_tokens(const JsonValue& written) {
  IntList tokens;
  std::ranges::transform(written.one_or_more(), std::back_inserter(tokens), &JsonValue::integer);
  return tokens;
}

GenerationConfig read_generation_config(const JsonValue& written) {
  written.allow_keys({"seq_len", "max_new_tokens", "temperature", "echo", "ignore_eos", "warming",
                      "num_bos", "num_eos"});
  GenerationConfig config;
  const auto read = [&](std::string_view key, auto& field, auto accessor) {
    if (const auto value = written.find(key)) field = ((*value).*accessor)();
  };
  read("seq_len", config.seq_len, &JsonValue::integer);
  read("max_new_tokens", config.max_new_tokens, &JsonValue::integer);
  read("temperature", config.temperature, &JsonValue::number);
  read("echo", config.echo, &JsonValue::flag);
  read("ignore_eos", config.ignore_eos, &JsonValue::flag);
  read("warming", config.warming, &JsonValue::flag);
  read("num_bos", config.num_bos, &JsonValue::integer);
  read("num_eos", config.num_eos, &JsonValue::integer);
  written.blame([&] { config.check(); });
  return config;
}

}  // namespace

int64_t GenerationConfig::new_token_limit(int64_t context, int64_t prompt_length) const {
  const int64_t room = (seq_len == -1 ? context : std::min(seq_len, context)) - prompt_length;
  return std::max<int64_t>(max_new_tokens == -1 ? room : std::min(max_new_tokens, room), 0);
}

void GenerationConfig::check() const {
  require(seq_len >= -1 && max_new_tokens >= -1,
          "seq_len and max_new_tokens must be -1, for unset, or more");
  require(temperature >= 0 && std::isfinite(temperature), "temperature must be 0 or more");
  require(std::min(num_bos, num_eos) >= 0 && std::max(num_bos, num_eos) <= kMaxContext,
          "num_bos and num_eos must be from 0 to {}", kMaxContext);
}

IntList Generation::full_prompt() const {
  IntList full(config.num_bos, bos);
  full.insert(full.end(), prompt.begin(), prompt.end());
  full.insert(full.end(), config.num_eos, eos.front());
  require(!full.empty() && std::ssize(full) <= context,
          "the prompt has {} tokens, but must have 1 to {}, the context", full.size(), context);
  return full;
}

Generation read_generation(const JsonValue& written, const Graph& graph) {
  written.allow_keys(
      {"tokens", "positions", "logits", "caches", "context", "prompt", "bos", "eos", "config"});
  Generation generation{.tokens = input_of_a_step(written["tokens"], graph),
                        .logits = graph_output(written["logits"], graph),
                        .context = written["context"].integer(),
                        .prompt = read_tokens(written["prompt"])};
  if (generation.context < 1 || generation.context > kMaxContext) {
    written["context"].reject(fmt::format("the context must be from 1 to {}", kMaxContext));
  }
  for (const auto& [input, output] : written["caches"].members()) {
    generation.caches.push_back(
        {changing_input(input, output, graph), graph_output(output, graph)});
  }
  if (const auto name = written.find("positions"))
    generation.positions = input_of_a_step(*name, graph);
  if (const auto bos = written.find("bos")) generation.bos = bos->integer();
  if (const auto eos = written.find("eos")) generation.eos = read_tokens(*eos);
  if (generation.eos.empty()) written["eos"].reject("the list is empty");
  if (const auto config = written.find("config"))
    generation.config = read_generation_config(*config);
  return generation;
}

}  // namespace opgauge
