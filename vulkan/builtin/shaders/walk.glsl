// From a row-major position to positions in up to three operands. walk.h is the host's half.

// Also tells whether the position is inside the first operand, and not in padding around it.
uvec3 walk(uint index, out bool inside) {
  uvec3 positions = walk_origins;
  inside = true;
  [[unroll]] for (uint axis = 0; axis < kWalkAxes; ++axis) {
    uint coordinate = split_off(index, walk_axes[axis].size);
    positions += coordinate * walk_axes[axis].strides;
    uint begin = walk_axes[axis].begin;
    bool within = coordinate - begin < walk_axes[axis].end - begin;
    inside = inside && within;
  }
  return positions;
}

uvec3 walk(uint index) {
  bool inside;
  return walk(index, inside);
}
