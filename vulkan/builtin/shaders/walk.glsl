// From a row-major position to positions in up to three operands. walk.h is the host's half.

// Copied early, as interface.glsl explains. Few walks have more axes than these.
Axis first_axis = arguments.walk_axes[0], second_axis = arguments.walk_axes[1];
Axis third_axis = arguments.walk_axes[2], fourth_axis = arguments.walk_axes[3];

void walk_along(Axis axis, inout uint index, inout uvec3 positions, inout bool inside) {
  uint coordinate = split_off(index, axis.size);
  positions += coordinate * axis.strides;
  bool within = coordinate - axis.begin < axis.end - axis.begin;
  inside = inside && within;
}

// Also tells whether the position is inside the first operand, and not in padding around it.
uvec3 walk(uint index, out bool inside) {
  uvec3 positions = walk_origins;
  inside = true;
  walk_along(first_axis, index, positions, inside);
  walk_along(second_axis, index, positions, inside);
  walk_along(third_axis, index, positions, inside);
  walk_along(fourth_axis, index, positions, inside);
  [[dont_unroll]] for (uint axis = 4; kLongWalk && axis < arguments.walk_axis_count; ++axis) {
    walk_along(arguments.walk_axes[axis], index, positions, inside);
  }
  return positions;
}

uvec3 walk(uint index) {
  bool inside;
  return walk(index, inside);
}
