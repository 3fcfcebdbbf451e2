#include "harness/mutate/score.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "cases/json_text.h"
#include "reports/table.h"
#include "reports/text.h"

namespace opgauge::mutate {
namespace {

std::string share_of(size_t part, size_t whole) {
  if (whole == 0) return "none";
  return fmt::format("{} of {} ({:.1f}%)", part, whole, 100.0 * part / whole);
}

TableRow row_of_misses(std::string_view group, const Score& score) {
  TableRow row = {std::string(group), std::to_string(score.changing),
                  std::to_string(score.changing - score.caught)};
  for (const size_t caught : score.caught_by_peer) {
    row.push_back(std::to_string(score.changing - caught));
  }
  return row;
}

std::string table_of_misses(const std::vector<Scored>& all, const std::string& heading,
                            std::string_view Mutant::*group) {
  std::map<std::string_view, Score> scores;
  for (const auto& [mutant, outcome] : all) scores[mutant.*group].add(outcome);
  std::vector<TableRow> rows = {{heading, "mutants", "opgauge"}};
  for (const Peer& peer : peers()) rows[0].emplace_back(peer.name);
  for (const auto& [name, score] : scores) rows.push_back(row_of_misses(name, score));
  rows.push_back(row_of_misses("all", score_of(all)));
  return fmt::format("\nMissed, by {}:\n{}", heading, format_table(rows));
}

std::string list_of(const std::vector<Scored>& all, Fate fate, std::string_view heading) {
  std::vector<TableRow> rows = {{"mutant", "error ratio", "ULP", "case", "note"}};
  for (const auto& [mutant, outcome] : all) {
    if (outcome.fate != fate) continue;
    const auto size = [has_case = !outcome.id.empty()](double error) {
      return has_case ? format_error(error) : "";
    };
    rows.push_back({mutant.name, size(outcome.error_ratio), size(outcome.max_ulp),
                    one_line(outcome.id), one_line(outcome.message)});
  }
  return rows.size() == 1 ? "" : fmt::format("\n{}:\n{}", heading, format_table(rows));
}

std::string text_member(std::string_view key, std::string_view text) {
  return json_member(key, json_string(text));
}

template <class Value>
std::string plain_member(std::string_view key, Value value) {
  return json_member(key, fmt::to_string(value));
}

template <class Value>
std::string by_peer(const std::array<Value, kPeerCount>& values) {
  std::vector<std::string> members;
  for (size_t i = 0; i < kPeerCount; ++i)
    members.push_back(plain_member(peers()[i].name, values[i]));
  return json_member("caught_by", json_object(members));
}

std::string mutant_json(const Scored& scored) {
  const auto& [mutant, outcome] = scored;
  std::vector<std::string> members = {
      text_member("name", mutant.name),     text_member("family", mutant.family),
      text_member("kind", mutant.kind),     text_member("fate", name_of(outcome.fate)),
      text_member("change", mutant.change), by_peer(outcome.caught_by_peer)};
  if (!outcome.id.empty()) {
    members.push_back(text_member("case", outcome.id));
    members.push_back(json_member("error_ratio", json_real(outcome.error_ratio)));
    members.push_back(json_member("max_ulp", json_real(outcome.max_ulp)));
  }
  if (!outcome.message.empty()) members.push_back(text_member("message", outcome.message));
  if (outcome.explained) {
    members.push_back(plain_member("explained", *outcome.explained));
    members.push_back(text_member("explanation", outcome.explanation));
  }
  return json_object(members);
}

}  // namespace

void Score::add(const Outcome& outcome) {
  if (outcome.fate == Fate::Unchanged || outcome.fate == Fate::NotPlanted) {
    ++(outcome.fate == Fate::Unchanged ? unchanged : not_planted);
    return;
  }
  ++changing;
  caught += outcome.fate == Fate::Caught ? 1 : 0;
  for (size_t i = 0; i < kPeerCount; ++i) caught_by_peer[i] += outcome.caught_by_peer[i] ? 1 : 0;
  with_signature += outcome.explained ? 1 : 0;
  explained += outcome.explained.value_or(false) ? 1 : 0;
}

Score score_of(const std::vector<Scored>& all) {
  Score score;
  for (const Scored& scored : all) score.add(scored.outcome);
  return score;
}

std::string_view name_of(Fate fate) {
  constexpr std::array kNames = {"caught", "survived", "unchanged", "not_planted"};
  return kNames[static_cast<size_t>(fate)];
}

std::string describe(const std::vector<Scored>& all) {
  const Score score = score_of(all);
  std::string text = table_of_misses(all, "family", &Mutant::family) +
                     table_of_misses(all, "kind", &Mutant::kind) +
                     list_of(all, Fate::Unchanged, "Change no result of these cases") +
                     list_of(all, Fate::NotPlanted, "Could not be planted") +
                     list_of(all, Fate::Survived, "Survivors");
  if (score.with_signature > 0) {
    text += fmt::format("\nexplain names the planted place or cause of {}",
                        share_of(score.explained, score.with_signature));
  }
  return text + fmt::format("\nCaught {} that change a result; {}% must be\n",
                            share_of(score.caught, score.changing), kLeastPercentCaught);
}

std::string to_json(const std::vector<Scored>& all, const Environment& environment, bool partial) {
  const Score score = score_of(all);
  std::vector<std::string> mutants;
  std::ranges::transform(all, std::back_inserter(mutants), mutant_json);
  return fmt::format(
      "{{\n  \"format\": 1,\n  \"partial\": {},\n  \"environment\": {},\n  \"score\": {},\n"
      "  \"mutants\": [\n    {}\n  ]\n}}\n",
      partial,
      json_object({text_member("arch", environment.arch), text_member("device", environment.device),
                   text_member("driver", environment.driver),
                   plain_member("seed", environment.seed)}),
      json_object({plain_member("changing", score.changing), plain_member("caught", score.caught),
                   by_peer(score.caught_by_peer), plain_member("unchanged", score.unchanged),
                   plain_member("not_planted", score.not_planted),
                   plain_member("with_signature", score.with_signature),
                   plain_member("explained", score.explained)}),
      fmt::join(mutants, ",\n    "));
}

}  // namespace opgauge::mutate
