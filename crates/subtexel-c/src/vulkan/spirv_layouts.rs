//! Takes explicit layouts off the types that no buffer holds.
//!
//! naga gives every array a stride and every member an offset. Vulkan forbids those in workgroup
//! and function memory (VUID-StandaloneSpirv-None-10684), and an engine's validation layer says so.

use std::{collections::HashSet, iter};

const HEADER_WORDS: usize = 5;
const OP_TYPE_ARRAY: u32 = 28;
const OP_TYPE_RUNTIME_ARRAY: u32 = 29;
const OP_TYPE_STRUCT: u32 = 30;
const OP_TYPE_POINTER: u32 = 32;
const OP_DECORATE: u32 = 71;
const OP_MEMBER_DECORATE: u32 = 72;
/// The storage classes Uniform and StorageBuffer.
const BUFFER_CLASSES: [u32; 2] = [2, 12];
/// The decorations ColMajor, ArrayStride, MatrixStride and Offset.
const LAYOUTS: [u32; 4] = [5, 6, 7, 35];

pub(super) fn strip(module: &[u32]) -> Vec<u32> {
    let (header, mut rest) = module.split_at(HEADER_WORDS);
    let instructions: Vec<_> = iter::from_fn(|| {
        let length = rest.first()? >> 16;
        rest.split_off(..length as usize)
    })
    .collect();
    let opcode = |words: &[u32]| words[0] & 0xffff;

    // A type is declared after its parts, so going backwards finds all that a buffer holds.
    let mut in_buffers = HashSet::new();
    for words in instructions.iter().rev() {
        match (opcode(words), &words[1..]) {
            (OP_TYPE_POINTER, [_, class, pointee]) if BUFFER_CLASSES.contains(class) => {
                in_buffers.insert(*pointee);
            }
            (OP_TYPE_ARRAY | OP_TYPE_RUNTIME_ARRAY | OP_TYPE_STRUCT, [id, members @ ..])
                if in_buffers.contains(id) =>
            {
                in_buffers.extend(members);
            }
            _ => {}
        }
    }
    let is_kept = |words: &&[u32]| match (opcode(words), &words[1..]) {
        (OP_DECORATE, [id, decoration, ..]) | (OP_MEMBER_DECORATE, [id, _, decoration, ..]) => {
            !LAYOUTS.contains(decoration) || in_buffers.contains(id)
        }
        _ => true,
    };
    let kept = instructions.into_iter().filter(is_kept).flatten();
    header.iter().chain(kept).copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vulkan::spirv::compile;

    #[test]
    fn only_the_array_in_a_buffer_keeps_its_stride() {
        let source = "
            struct Held { values: array<vec4f, 3> }
            @group(0) @binding(0) var<storage, read_write> held: Held;
            var<workgroup> sums: array<vec2f, 5>;
            @compute @workgroup_size(1) fn main() { held.values[0].x = sums[1].x; }";
        let words = compile(source, naga::ShaderStage::Compute, "main", 0).unwrap();
        let is_stride =
            |words: &&[u32]| words[0] == 4 << 16 | OP_DECORATE && words[2] == LAYOUTS[1];
        let strides = words.windows(4).filter(is_stride).map(|words| words[3]);
        assert_eq!(Vec::from_iter(strides), [16]);
    }
}
