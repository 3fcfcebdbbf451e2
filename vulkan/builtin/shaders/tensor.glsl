// Elements of any dtype in any layout, as bits. storage.h is the host's half. Slots are constants,
// so once these functions are inlined, only the code for the slot's kind of storage is left.
#include "interface.glsl"

uint storage_of(int slot) {
  return slot == 0 ? kStorage0 : slot == 1 ? kStorage1 : slot == 2 ? kStorage2 : kStorage3;
}

bool is_present(int slot) { return (storage_of(slot) & 1) != 0; }
bool is_texture(int slot) { return (storage_of(slot) & 2) != 0; }
bool is_wide(int slot) { return (storage_of(slot) & 4) != 0; }
uint dtype_of(int slot) { return tensors[slot].dtype; }

// The bits of a word that one element takes.
uint element_mask(int slot) { return ~0u >> (32 - (8u << min(tensors[slot].size_log2, 2u))); }

uint read_word(int slot, uint word) {
  uint at = kGuardWords + word;
  return slot == 1 ? words1[at] : slot == 2 ? words2[at] : words3[at];
}

uvec4 read_texel(int slot, ivec3 texel) {
  return slot == 1   ? imageLoad(image1, texel)
         : slot == 2 ? imageLoad(image2, texel)
                     : imageLoad(image3, texel);
}

uint lane_of(uvec4 texel, uint lane) {
  return lane < 2 ? (lane == 0 ? texel.x : texel.y) : (lane == 2 ? texel.z : texel.w);
}

uvec2 load_from_buffer(int slot, uint index) {
  if (is_wide(slot)) return uvec2(read_word(slot, 2 * index), read_word(slot, 2 * index + 1));
  uint byte_offset = index << tensors[slot].size_log2;
  uint word = read_word(slot, byte_offset >> 2);
  return uvec2((word >> (8 * (byte_offset & 3))) & element_mask(slot), 0);
}

uvec2 load_from_texture(int slot, uint index) {
  uint batch = index;
  uvec3 element;
  element.x = split_off(batch, tensors[slot].width);
  element.y = split_off(batch, tensors[slot].height);
  element.z = split_off(batch, tensors[slot].channels);
  uvec3 packing = tensors[slot].packing;
  uvec3 lanes = element - (element >> packing << packing);
  uint lane = lanes.x | lanes.y | lanes.z;
  ivec3 texel = ivec3(element >> packing);
  texel.z += int(batch * tensors[slot].slices_per_batch);

  uvec2 bits = uvec2(lane_of(read_texel(slot, texel), lane), 0);
  if (is_wide(slot)) bits.y = lane_of(read_texel(slot, texel + tensors[slot].high_plane), lane);
  return bits;
}

// The low and the high word of the element at a row-major position.
uvec2 load_bits(int slot, uint index) {
  return is_texture(slot) ? load_from_texture(slot, index) : load_from_buffer(slot, index);
}

// What one invocation writes: a texel of the output, or four neighbours in its buffer. Those are
// whole words even at one byte an element, so no two invocations share a word.
struct Quad {
  uint number;
  ivec3 texel;
  uint first, stride;  // The row-major position of lane 0, and the distance between lanes.
  uint lanes;          // How many are not padding.
  uvec4 low, high;
};

Quad output_quad(uint number) {
  uvec3 sizes = uvec3(tensors[kOutput].width.value, tensors[kOutput].height.value,
                      tensors[kOutput].channels.value);
  uvec4 poison = uvec4(padding_poison);
  if (!is_texture(kOutput)) {
    return Quad(number, ivec3(0), 4 * number, 1, min(sizes.x - 4 * number, 4u), poison, poison);
  }
  uint batch = number;
  uint x = split_off(batch, output_columns);
  uint y = split_off(batch, output_rows);
  ivec3 texel = ivec3(x, y, batch);
  uint slice = split_off(batch, output_slices);

  uvec3 packing = tensors[kOutput].packing;
  uvec3 element = uvec3(x, y, slice) << packing;
  uint first = ((batch * sizes.z + element.z) * sizes.y + element.y) * sizes.x + element.x;
  uvec3 left = sizes - element;
  uint stride = packing.x != 0 ? 1 : packing.y != 0 ? sizes.x : sizes.x * sizes.y;
  uint lanes = packing.x != 0 ? left.x : packing.y != 0 ? left.y : left.z;
  return Quad(number, texel, first, stride, min(lanes, 4u), poison, poison);
}

void set_lane(inout Quad quad, uint lane, uvec2 bits) {
  bvec4 chosen = equal(uvec4(0, 1, 2, 3), uvec4(lane));
  quad.low = mix(quad.low, uvec4(bits.x & element_mask(kOutput)), chosen);
  quad.high = mix(quad.high, uvec4(bits.y), chosen);
}

void store_to_buffer(Quad quad) {
  uvec4 low = quad.low;
  if (is_wide(kOutput)) {
    [[unroll]] for (uint lane = 0; lane < 4; ++lane) {
      words0[kGuardWords + 8 * quad.number + 2 * lane] = low[lane];
      words0[kGuardWords + 8 * quad.number + 2 * lane + 1] = quad.high[lane];
    }
    return;
  }
  uint size_log2 = tensors[kOutput].size_log2;
  if (size_log2 == 0) low.x |= (low.y << 8) | (low.z << 16) | (low.w << 24);
  if (size_log2 == 1) low.xy = low.xz | (low.yw << 16);
  uint at = kGuardWords + (quad.number << size_log2);
  words0[at] = low.x;
  if (size_log2 > 0) words0[at + 1] = low.y;
  if (size_log2 > 1) {
    words0[at + 2] = low.z;
    words0[at + 3] = low.w;
  }
}

void store_quad(Quad quad) {
  if (is_texture(kOutput)) {
    imageStore(image0, quad.texel, quad.low);
    if (is_wide(kOutput)) imageStore(image0, quad.texel + tensors[kOutput].high_plane, quad.high);
  } else {
    store_to_buffer(quad);
  }
}
