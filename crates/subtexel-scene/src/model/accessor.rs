//! Reading glTF accessors of any component type, with every range checked.

use anyhow::{Context, Result, ensure};
use gltf::accessor::{Accessor, DataType, sparse::IndexType};
use gltf::buffer::{Data, View};

/// An accessor with no data behind it may claim any length; this bounds the memory it takes.
const MAX_ELEMENTS: usize = 1 << 26;

/// The buffers of one file.
pub(super) struct Buffers(pub Vec<Data>);

impl Buffers {
    pub fn bytes(&self, view: &View) -> Result<&[u8]> {
        let rest = self.0[view.buffer().index()].get(view.offset()..);
        rest.and_then(|rest| rest.get(..view.length()))
            .with_context(|| format!("buffer view {} runs past its buffer", view.index()))
    }

    /// The elements as arrays of `N`; components that the file lacks are 1, as colours want.
    pub fn vectors<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f32; N]>> {
        let numbers = self.numbers(accessor)?;
        let elements = numbers.chunks(accessor.dimensions().multiplicity());
        Ok(elements
            .map(|element| std::array::from_fn(|i| element.get(i).map_or(1.0, |&v| v as f32)))
            .collect())
    }

    /// Every component of every element, in order.
    pub fn numbers(&self, accessor: &Accessor) -> Result<Vec<f64>> {
        self.read(accessor)
            .with_context(|| format!("accessor {} is damaged", accessor.index()))
    }

    fn read(&self, accessor: &Accessor) -> Result<Vec<f64>> {
        let layout = Layout {
            data_type: accessor.data_type(),
            normalized: accessor.normalized(),
            width: accessor.dimensions().multiplicity(),
        };
        let count = accessor.count();
        ensure!(count <= MAX_ELEMENTS, "it has over {MAX_ELEMENTS} elements");
        let mut numbers = match accessor.view() {
            Some(view) => self.unpack(&view, accessor.offset(), count, layout)?,
            None => vec![0.0; count * layout.width],
        };
        if let Some(sparse) = accessor.sparse() {
            let (indices, values) = (sparse.indices(), sparse.values());
            let index_layout = Layout {
                data_type: match indices.index_type() {
                    IndexType::U8 => DataType::U8,
                    IndexType::U16 => DataType::U16,
                    IndexType::U32 => DataType::U32,
                },
                normalized: false,
                width: 1,
            };
            let count = sparse.count();
            let indices = self.unpack(&indices.view(), indices.offset(), count, index_layout)?;
            let values = self.unpack(&values.view(), values.offset(), count, layout)?;
            for (&index, value) in indices.iter().zip(values.chunks(layout.width)) {
                let element = numbers.chunks_mut(layout.width).nth(index as usize);
                let element = element.context("a sparse index is out of range")?;
                element.copy_from_slice(value);
            }
        }
        Ok(numbers)
    }

    fn unpack(&self, view: &View, offset: usize, count: usize, layout: Layout) -> Result<Vec<f64>> {
        let size = layout.data_type.size() * layout.width;
        let bytes = self.bytes(view)?.get(offset..).unwrap_or_default();
        let mut elements = bytes.chunks(view.stride().unwrap_or(size));
        let mut numbers = Vec::new();
        for _ in 0..count {
            let element = elements.next().and_then(|element| element.get(..size));
            let element = element.context("it runs past its buffer view")?;
            let components = element.chunks(layout.data_type.size());
            numbers.extend(components.map(|component| layout.decode(component)));
        }
        Ok(numbers)
    }
}

#[derive(Clone, Copy)]
struct Layout {
    data_type: DataType,
    normalized: bool,
    width: usize,
}

impl Layout {
    fn decode(self, bytes: &[u8]) -> f64 {
        let bits = (bytes.iter().rev()).fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let (value, largest) = match self.data_type {
            DataType::I8 => (f64::from(bits as i8), f64::from(i8::MAX)),
            DataType::U8 => (f64::from(bits), f64::from(u8::MAX)),
            DataType::I16 => (f64::from(bits as i16), f64::from(i16::MAX)),
            DataType::U16 => (f64::from(bits), f64::from(u16::MAX)),
            DataType::U32 => (f64::from(bits), f64::from(u32::MAX)),
            DataType::F32 => return f32::from_bits(bits).into(),
        };
        if self.normalized {
            (value / largest).max(-1.0)
        } else {
            value
        }
    }
}
