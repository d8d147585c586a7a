//! The weights of a network, and their file format.

use std::sync::Arc;

use safetensors::{Dtype, SafeTensors};

use crate::{Error, Method, error::require};

/// The features that a cell shows its network, and the numbers that it gets back.
pub(crate) const FEATURES: usize = 48;
const OUTPUTS: usize = 32;
/// Further inputs: what the neighbouring cells remembered.
const SURROUNDINGS: usize = 16;

const FORMAT_NAME: &str = "subtexel-model";
const FORMAT_VERSION: u32 = 1;
/// Far above any real model, so that a wrong file is refused before it is parsed.
const MAX_FILE_BYTES: usize = 1 << 20;

/// The INT8 weights for [`Method::Lite`] or [`Method::Full`].
///
/// Both have weights built in; this is for ones that you trained or fine-tuned yourself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    method: Method,
    layers: Arc<[Layer]>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Layer {
    /// One row of weights for each output.
    pub weights: Vec<i8>,
    pub biases: Vec<i32>,
}

impl Layer {
    pub fn inputs(&self) -> usize {
        self.weights.len() / self.biases.len()
    }
}

/// The number of values going into the first layer and coming out of each.
pub(crate) fn widths(method: Method) -> Option<&'static [usize]> {
    match method {
        Method::Full => Some(&[FEATURES + SURROUNDINGS, 48, 48, OUTPUTS]),
        Method::Lite => Some(&[FEATURES + SURROUNDINGS, 32, 16, OUTPUTS]),
        Method::Temporal | Method::Spatial => None,
    }
}

impl Model {
    /// Reads the contents of a `.safetensors` file that the trainer exported.
    pub fn from_safetensors(bytes: &[u8]) -> Result<Self, Error> {
        let size = bytes.len();
        require!(
            size <= MAX_FILE_BYTES,
            "model",
            "a file of at most {MAX_FILE_BYTES} bytes",
            "{size}"
        );
        let damaged = |error| {
            Error::new(
                "model",
                "a whole safetensors file",
                format!("one that is cut short or of another kind ({error})"),
            )
        };
        let tensors = SafeTensors::deserialize(bytes).map_err(damaged)?;
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let field = |key: &str| {
            header
                .metadata()
                .as_ref()
                .and_then(|fields| fields.get(key))
                .map_or("", String::as_str)
        };

        let (format, version, name) = (field("format"), field("version"), field("method"));
        require!(
            format == FORMAT_NAME,
            "model",
            "the format {FORMAT_NAME:?}",
            "{format:?}"
        );
        require!(
            version.parse() == Ok(FORMAT_VERSION),
            "model",
            "format version {FORMAT_VERSION} (a later one needs a newer Subtexel)",
            "version {version:?}"
        );
        let known = name
            .parse()
            .ok()
            .and_then(|method| Some((method, widths(method)?)));
        let (method, widths) = known.ok_or_else(|| {
            Error::new(
                "model",
                "the method \"lite\" or \"full\"",
                format!("{name:?}"),
            )
        })?;

        let layers = widths
            .windows(2)
            .enumerate()
            .map(|(index, pair)| read_layer(&tensors, index, pair[0], pair[1]));
        Ok(Self {
            method,
            layers: layers.collect::<Result<_, _>>()?,
        })
    }

    /// The method that these weights are for.
    pub fn method(&self) -> Method {
        self.method
    }

    pub(crate) fn built_in(method: Method) -> Option<Self> {
        let bytes: &[u8] = match method {
            Method::Full => include_bytes!("../models/full.safetensors"),
            Method::Lite => include_bytes!("../models/lite.safetensors"),
            Method::Temporal | Method::Spatial => return None,
        };
        Some(Self::from_safetensors(bytes).expect("the built-in models are valid"))
    }

    pub(crate) fn layers(&self) -> &[Layer] {
        &self.layers
    }
}

/// Keeps every sum exact in a 32-bit float, as the matrix path needs.
const MAX_BIAS: u32 = 1 << 22;

fn read_layer(
    tensors: &SafeTensors<'_>,
    index: usize,
    inputs: usize,
    outputs: usize,
) -> Result<Layer, Error> {
    let read = |part: &str, dtype: Dtype, shape: &[usize]| {
        let name = format!("layers.{index}.{part}");
        let needed = || format!("the tensor {name} as {dtype:?} {shape:?}");
        let tensor = tensors
            .tensor(&name)
            .map_err(|_| Error::new("model", needed(), "no such tensor"))?;
        if (tensor.dtype(), tensor.shape()) != (dtype, shape) {
            return Err(Error::new(
                "model",
                needed(),
                format!("{:?} {:?}", tensor.dtype(), tensor.shape()),
            ));
        }
        Ok(tensor.data())
    };
    let weights = bytemuck::cast_slice(read("weight", Dtype::I8, &[outputs, inputs])?).to_vec();
    let (words, _) = read("bias", Dtype::I32, &[outputs])?.as_chunks();
    let biases: Vec<_> = words.iter().copied().map(i32::from_le_bytes).collect();
    let largest = biases
        .iter()
        .map(|bias| bias.unsigned_abs())
        .max()
        .unwrap_or(0);
    require!(
        largest <= MAX_BIAS,
        "model",
        "biases within ±{MAX_BIAS}",
        "one of {largest} in layer {index}"
    );
    Ok(Layer { weights, biases })
}
