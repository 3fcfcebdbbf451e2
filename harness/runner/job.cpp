#include "harness/runner/job.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "harness/pattern.h"

namespace opgauge {
namespace {

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=/.,:@%").find(letter) != std::string::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string replay_command(const Job& job, const RunConfig& config) {
  // A path inside the working folder stays short, and valid in another checkout.
  std::filesystem::path file = std::filesystem::proximate(*job.source->origin.file);
  if (*file.begin() == "..") file = std::filesystem::absolute(*job.source->origin.file);
  if (file.string().starts_with('-')) file = "." / file;

  std::vector<std::string> words = config.replay_words;
  words.push_back(file.string());
  words.push_back("--filter=" + literal_pattern(job.source->id(job.layout)));
  return shell_command(std::move(words));
}

}  // namespace

std::string shell_command(std::vector<std::string> words) {
  std::ranges::transform(words, words.begin(), shell_word);
  return fmt::format("{}", fmt::join(words, " "));
}

Result result_of(const Job& job, const RunConfig& config, Status status, std::string message,
                 Details details) {
  Result result{.id = job.source->id(job.layout),
                .op = job.source->op(),
                .dtype = job.source->dtype,
                .layout = job.layout,
                .status = status,
                .message = std::move(message)};
  if (fails_the_run(status)) details.replay = replay_command(job, config);
  if (fails_the_run(status) || !details.nodes.empty() || !details.tokens.empty()) {
    result.details = std::make_shared<const Details>(std::move(details));
  }
  return result;
}

}  // namespace opgauge
