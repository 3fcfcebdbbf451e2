#include "harness/explain/recipes.h"

#include "harness/explain/recipe_parts.h"

namespace opgauge {

std::optional<Recipe> recipe_for(const Computation& computation) {
  RecipeTable recipes = product_recipes();
  recipes.merge(row_recipes());
  const auto found = recipes.find(computation.node->op);
  return found == recipes.end() ? std::nullopt : std::optional(found->second(computation));
}

}  // namespace opgauge
