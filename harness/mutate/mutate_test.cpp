#include <algorithm>
#include <set>

#include <gmock/gmock.h>

#include "harness/mutate/faults.h"
#include "harness/mutate/score.h"
#include "harness/test_support.h"

namespace opgauge::mutate {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

const std::vector<Mutant>& the_mutants() {
  static const std::vector<Mutant> mutants = all_mutants();
  return mutants;
}

Mutant relu_as(std::string_view value, Signature signature = {}) {
  const std::array edits = {Edit{kInFormula, "", value}};
  return {.name = std::string(value),
          .target = {"pointwise_arithmetic", {"relu"}},
          .signature = signature,
          .source = KernelSource("pointwise_arithmetic").edited("relu", edits).value_or("")};
}

/// Tries the mutants on one relu case with this fill.
std::vector<Scored> tried_on(std::string_view fill, const std::vector<Mutant>& mutants) {
  const test::ScratchFolder folder;
  const RunConfig config = test::config_for(folder.write(
      "f.json", fmt::format(R"({{"format": 1, "op": "aten.relu", "layout": "buffer", "cases": [
        {{"name": "a", "args": {{"self": {{"shape": [9, 23], "fill": {}}}}}}}]}})",
                            fill)));
  const Suite suite = load_nonempty_suite(config);
  return try_mutants(mutants, CaseIndex(suite), config, [](const Scored&) {});
}

TEST(Mutants, EachHasItsOwnNameAndAPlaceInTheShaders) {
  std::set<std::string> names;
  for (const Mutant& mutant : the_mutants()) {
    EXPECT_TRUE(names.insert(mutant.name).second) << mutant.name;
    EXPECT_NE(mutant.source, "") << mutant.name;
  }
  EXPECT_GE(names.size(), 300);
}

TEST(Mutants, AFunctionBelongsToTheFormulasThatReachIt) {
  const KernelSource source("pointwise_activation");
  const auto tail = std::ranges::find(source.sites(), "error_tail", &Site::name);
  ASSERT_NE(tail, source.sites().end());
  EXPECT_THAT(source.formulas_calling(*tail), ElementsAre("erf", "gelu"));
}

TEST(Mutants, ASampleDependsOnTheSeedAlone) {
  const auto sample = [](uint64_t seed) {
    std::vector<Mutant> mutants = the_mutants();
    thin_out(mutants, 5, seed);
    std::vector<std::string> names;
    std::ranges::transform(mutants, std::back_inserter(names), &Mutant::name);
    return names;
  };
  EXPECT_EQ(sample(1).size(), 5);
  EXPECT_EQ(sample(1), sample(1));
  EXPECT_NE(sample(1), sample(2));
}

TEST(Mutate, CatchesAndExplainsWhatThePeersMiss) {
  const auto scored =
      tried_on(R"({"uniform": [-4, 4]})", {relu_as("without_bits($0, 2)", Cause::Truncation)});
  const Outcome& outcome = scored[0].outcome;
  EXPECT_EQ(outcome.fate, Fate::Caught);
  EXPECT_EQ(outcome.id, "f/a/float32/buffer");
  EXPECT_EQ(outcome.explained, true);
  EXPECT_THAT(outcome.caught_by_peer, Each(false));
  EXPECT_TRUE(score_of(scored).is_enough());
}

TEST(Mutate, TellsSurvivorsFromMutantsThatChangeNothing) {
  const auto scored =
      tried_on(R"({"cycle": [1, 1e-40, 2]})",
               {relu_as("abs(x)"), relu_as("larger(0.0, x)"), relu_as("less(x, 1e-38) ? 0.0 : x"),
                relu_as("no_such_function(x)")});
  // Only the peers with negative inputs see this one.
  EXPECT_EQ(scored[0].outcome.fate, Fate::Survived);
  EXPECT_THAT(scored[0].outcome.caught_by_peer, ElementsAre(false, true, true));
  EXPECT_EQ(scored[1].outcome.fate, Fate::Unchanged);
  // Vulkan lets a kernel flush subnormals.
  EXPECT_EQ(scored[2].outcome.fate, Fate::Survived);
  EXPECT_EQ(scored[3].outcome.fate, Fate::NotPlanted);
  EXPECT_FALSE(score_of(scored).is_enough());
  EXPECT_THAT(describe(scored), HasSubstr("Caught 0 of 2"));
}

}  // namespace
}  // namespace opgauge::mutate
