//! Model files.

use std::collections::HashMap;

use proptest::prelude::*;
use safetensors::{Dtype, SafeTensors, tensor::TensorView};

use crate::support::*;

const FULL: &[u8] = include_bytes!("../../models/full.safetensors");
const LITE: &[u8] = include_bytes!("../../models/lite.safetensors");

/// The lite model's file, taken apart.
struct Parts {
    fields: HashMap<String, String>,
    tensors: HashMap<String, (Dtype, Vec<usize>, Vec<u8>)>,
}

impl Parts {
    fn tensor(&mut self, name: &str) -> &mut (Dtype, Vec<usize>, Vec<u8>) {
        self.tensors.get_mut(name).unwrap()
    }

    fn set(&mut self, key: &str, value: &str) {
        self.fields.insert(key.into(), value.into());
    }
}

fn edited(edit: impl FnOnce(&mut Parts)) -> Vec<u8> {
    let owned = |(name, view): (String, TensorView<'_>)| {
        (
            name,
            (view.dtype(), view.shape().to_vec(), view.data().to_vec()),
        )
    };
    let mut parts = Parts {
        fields: SafeTensors::read_metadata(LITE)
            .unwrap()
            .1
            .metadata()
            .clone()
            .unwrap(),
        tensors: SafeTensors::deserialize(LITE)
            .unwrap()
            .tensors()
            .into_iter()
            .map(owned)
            .collect(),
    };
    edit(&mut parts);
    let views = parts.tensors.iter().map(|(name, (dtype, shape, data))| {
        (name, TensorView::new(*dtype, shape.clone(), data).unwrap())
    });
    safetensors::serialize(views, Some(parts.fields)).unwrap()
}

#[test]
fn a_model_replaces_the_weights_of_its_own_method_in_its_own_pipelines() {
    let play = |pipelines: &Pipelines, method| {
        Rig::on(gpu(), pipelines, &config(method, SIZE))
            .play(&two_layers(), 4)
            .picture()
    };
    let with = |bytes: &[u8]| {
        SHARED
            .pipelines
            .with_model(&Model::from_safetensors(bytes).unwrap())
    };
    let built_in = Method::TEMPORAL.map(|method| play(&SHARED.pipelines, method));
    let changed = with(&edited(|parts| parts.tensor("layers.0.weight").2.reverse()));
    let same = with(LITE).with_model(&Model::from_safetensors(FULL).unwrap());
    for (method, expected) in Method::TEMPORAL.into_iter().zip(built_in) {
        assert_eq!(
            play(&changed, method) != expected,
            method == Method::Lite,
            "{method}"
        );
        assert!(play(&same, method) == expected, "{method}");
        assert!(play(&SHARED.pipelines, method) == expected, "{method}");
    }
    assert_eq!(
        Model::from_safetensors(FULL).unwrap().method(),
        Method::Full
    );
    assert_eq!(
        Model::from_safetensors(LITE).unwrap().method(),
        Method::Lite
    );
}

#[test]
fn even_the_wildest_weights_keep_to_the_range_of_the_input() {
    let bytes = edited(|parts| {
        for (name, (_, _, data)) in &mut parts.tensors {
            if name.ends_with("weight") {
                data.iter_mut().for_each(|byte| *byte = 127 + *byte % 2);
            }
        }
    });
    let pipelines = SHARED
        .pipelines
        .with_model(&Model::from_safetensors(&bytes).unwrap());
    let picture = Rig::on(gpu(), &pipelines, &config(Method::Lite, SIZE))
        .play(&two_layers(), 16)
        .picture();
    assert!(colors(&picture).all(|value| (0.0..1.0).contains(&value)));
}

#[test]
fn a_bad_file_is_refused_with_the_cause() {
    for (bytes, cause) in [
        (Vec::new(), "safetensors"),
        (b"these are not weights".to_vec(), "another kind"),
        (LITE[..LITE.len() - 1].to_vec(), "cut short"),
        (vec![0; 2 << 20], "at most"),
        (edited(|parts| parts.fields.clear()), "subtexel-model"),
        (edited(|parts| parts.set("version", "99")), "newer Subtexel"),
        (
            edited(|parts| parts.set("method", "temporal")),
            "\"temporal\"",
        ),
        (edited(|parts| parts.set("method", "full")), "layers."),
        (
            edited(|parts| drop(parts.tensors.remove("layers.1.bias"))),
            "layers.1.bias",
        ),
        (
            edited(|parts| parts.tensor("layers.0.weight").1.push(1)),
            "layers.0.weight",
        ),
        (
            edited(|parts| parts.tensor("layers.0.weight").0 = Dtype::U8),
            "U8",
        ),
        (
            edited(|parts| parts.tensor("layers.0.bias").2.fill(0x7f)),
            "biases within",
        ),
    ] {
        let error = Model::from_safetensors(&bytes).unwrap_err();
        assert!(
            error.input == "model" && error.to_string().contains(cause),
            "{cause}: {error}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_damaged_file_never_panics(length in 0..LITE.len(), at in 0..700usize, byte: u8) {
        prop_assert!(Model::from_safetensors(&LITE[..length]).is_err());
        let mut bytes = LITE.to_vec();
        bytes[at] = byte;
        match Model::from_safetensors(&bytes) {
            Ok(model) => prop_assert_eq!(model.method(), Method::Lite),
            Err(error) => prop_assert_eq!(error.input, "model"),
        }
    }
}
