//! The spatial shader's files, and its weights as literals in straight-line WGSL.

use safetensors::SafeTensors;

use super::ShaderFile;

pub(crate) const FILES: [ShaderFile; 4] = [
    ("spatial/tile.wgsl", include_str!("tile.wgsl")),
    ("spatial/network.wgsl", include_str!("network.wgsl")),
    ("spatial/colors.wgsl", include_str!("colors.wgsl")),
    ("spatial/spatial.wgsl", include_str!("spatial.wgsl")),
];

/// Written by `python -m subtexel_train.spatial`.
const MODEL: &[u8] = include_bytes!("../../../models/spatial.safetensors");
const PARITIES: usize = 4;
/// The units in a `Row`.
const ROW: usize = 4;
/// The units in `Units`.
const UNITS: usize = 2 * ROW;

/// The types, constants and layers that `network.wgsl` builds on. It must open the module.
pub(crate) fn declarations(half_floats: bool) -> String {
    let model = SafeTensors::deserialize(MODEL).expect("the built-in model is valid");
    let read = |name: &str| -> Vec<f32> {
        let tensor = model.tensor(name).expect("the built-in model is whole");
        let (words, _) = tensor.data().as_chunks();
        words.iter().copied().map(f32::from_le_bytes).collect()
    };
    let pair = |name: &str, kind: &str| {
        let values = read(name);
        let (first, second) = values.split_at(values.len() / 2);
        format!("array({}, {})", vector(kind, first), vector(kind, second))
    };
    let to_units = |name: &str| {
        let [low, high] = [0, ROW].map(|first| quad(&read(name), &["x"], UNITS, first));
        format!("fn {name}(x: Units) -> Units {{\n    return Units({low}, {high});\n}}")
    };
    let real = match half_floats {
        true => "enable f16;\nalias Real = f16;",
        false => "alias Real = f32;",
    };
    [
        real.to_owned(),
        "alias Row = vec4<Real>;\nalias Quad = mat4x4<Real>;\nalias Units = array<Quad, 2>;".into(),
        format!("const GATE_BIAS = {};", pair("gate_bias", "Row")),
        format!("const SHAPE_FIRST = {};", pair("shape_first", "vec3f")),
        format!("const SHAPE_SQUARE = {};", pair("shape_square", "vec3f")),
        format!("const PLAIN = {};", vector("vec2f", &read("plain"))),
        to_units("sense"),
        to_units("judge"),
        to_units("propose"),
        format!(
            "fn combine(x: Units, y: Units) -> Quad {{\n    return {};\n}}\n",
            quad(&read("combine"), &["x", "y"], ROW, 0)
        ),
    ]
    .join("\n")
}

/// Four of a layer's `outputs`, from `first` on. `weights` is [parity, output, input], and the
/// inputs are the units of `arguments`, one after the other.
fn quad(weights: &[f32], arguments: &[&str], outputs: usize, first: usize) -> String {
    let inputs = arguments.len() * UNITS;
    assert_eq!(weights.len(), PARITIES * outputs * inputs);
    let row = |parity: usize| {
        let term = |input: usize| {
            let factors: [f32; ROW] = std::array::from_fn(|output| {
                weights[(parity * outputs + first + output) * inputs + input]
            });
            let (argument, unit) = (arguments[input / UNITS], input % UNITS);
            let value = format!("{argument}[{}][{parity}][{}]", unit / ROW, unit % ROW);
            (factors != [0.0; ROW]).then(|| format!("{} * {value}", vector("Row", &factors)))
        };
        (0..inputs).filter_map(term).collect::<Vec<_>>().join(" + ")
    };
    let rows: [String; PARITIES] = std::array::from_fn(row);
    format!("Quad(\n        {}\n    )", rows.join(",\n        "))
}

fn vector(kind: &str, values: &[f32]) -> String {
    let values: Vec<_> = values.iter().map(|value| format!("{value:?}")).collect();
    format!("{kind}({})", values.join(", "))
}

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use crate::{
        plan::spatial::Variant,
        shaders::{Arithmetic, Kernel, Stage},
    };

    #[test]
    fn half_float_variants_translate_to_spirv() {
        for variant in Variant::all() {
            let source = Kernel::new(Stage::Spatial(variant)).source(Arithmetic::Matrices(16));
            assert!(source.starts_with("enable f16;"));
            let module = naga::front::wgsl::parse_str(&source)
                .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
            let info = Validator::new(ValidationFlags::all(), Capabilities::SHADER_FLOAT16)
                .validate(&module)
                .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
            naga::back::spv::write_vec(&module, &info, &Default::default(), None).unwrap();
        }
    }
}
