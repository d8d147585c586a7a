//! glTF as users have it, whole and damaged.

use std::path::Path;

use glam::{Mat4, Quat, Vec3, vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use subtexel_frames::InputFrame;
use subtexel_scene::{Assets, Model, Scene, Sun};

use crate::fixture::{Fixture, Packing, SQUARE};
use crate::support::{assert_motion_is_true, flat_stage, record, settings};

fn staged(file: &Fixture) -> Scene {
    let (mut scene, model) = (flat_stage(), file.load().unwrap());
    // Fast, so that things move by pixels.
    (scene.objects).push(Box::new(move |time| model.pose(Some(0), time * 10.0)));
    scene
}

fn picture_of(scene: Scene) -> InputFrame {
    record(scene, settings([32, 32], 1)).remove(0).0
}

fn error_of(path: &Path) -> String {
    format!("{:#}", Model::load(path).err().expect("it must not load"))
}

/// The square's right edge follows a joint that swings.
fn skinned() -> Fixture {
    let mut file = Fixture::square();
    let joints = file.bytes(&[[0, 1, 0, 0]; 4]);
    let weights = file.bytes(&[
        [255, 0, 0, 0],
        [255, 0, 0, 0],
        [0, 255, 0, 0],
        [0, 255, 0, 0],
    ]);
    file.json["accessors"][weights]["normalized"] = json!(true);
    let binds = [Vec3::ZERO, Vec3::X * 0.6].map(|at| Mat4::from_translation(at).to_cols_array());
    let binds = file.floats(&binds);
    file.primitive()["attributes"]["JOINTS_0"] = json!(joints);
    file.primitive()["attributes"]["WEIGHTS_0"] = json!(weights);
    file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": binds}]);
    file.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "translation": [50.0, 0.0, 0.0]},
        {"children": [2]},
        {"translation": [-0.6, 0.0, 0.0]},
    ]);
    file.json["scenes"][0]["nodes"] = json!([0, 1]);
    let turns = [0.0, 0.9].map(|angle| Quat::from_rotation_z(angle).to_array());
    file.animate(2, "rotation", "LINEAR", &turns);
    file
}

/// A sparse morph target pulls the square's right edge.
fn morphed() -> Fixture {
    let mut file = Fixture::square();
    let (indices, values) = (file.bytes(&[[2], [3]]), file.floats(&[[-0.6, 0.5, 0.0]; 2]));
    let target = file.floats(&[[0.0; 3]; 4]);
    file.json["accessors"][target]["sparse"] = json!({
        "count": 2,
        "indices": {"bufferView": indices, "componentType": 5121},
        "values": {"bufferView": values},
    });
    file.primitive()["targets"] = json!([{"POSITION": target}]);
    file.animate(0, "weights", "LINEAR", &[[0.0], [1.0]]);
    file
}

#[test]
fn node_skin_and_morph_animation_have_true_motion() {
    let mut rigid = Fixture::square();
    rigid.animate(0, "translation", "LINEAR", &[[0.0; 3], [0.5, 0.4, -0.3]]);
    for file in [rigid, skinned(), morphed()] {
        assert_motion_is_true(staged(&file), [64, 64], 2, 0.1);
    }
}

#[test]
fn joints_alone_place_a_skinned_mesh() {
    let bounds = skinned().load().unwrap().bounds(None);
    assert!(bounds.min.abs_diff_eq(SQUARE[1].into(), 1e-6));
    assert!(bounds.max.abs_diff_eq(SQUARE[2].into(), 1e-6));
}

#[test]
fn every_interpolation_gives_the_specified_value_and_loops() {
    let (start, end) = ([0.0; 3], [8.0, 0.0, 0.0]);
    let cubic = [start, start, [4.0, 0.0, 0.0], [2.0, 0.0, 0.0], end, start];
    let cases: [(_, &[_], _); 3] = [
        ("STEP", &[start, end], 0.0),
        ("LINEAR", &[start, end], 2.0),
        (
            "CUBICSPLINE",
            &cubic,
            0.15625 * 8.0 + 0.140625 * 8.0 - 0.046875 * 4.0,
        ),
    ];
    for (mode, keys, expected) in cases {
        let mut file = Fixture::square();
        file.animate(0, "translation", mode, keys);
        let model = file.load().unwrap();
        for time in [0.5, 2.5, -1.5] {
            assert_eq!(
                model.pose(Some(0), time)[0].transform.w_axis.x,
                expected,
                "{mode}"
            );
        }
    }
}

#[test]
fn every_packing_loads_and_fits_whatever_its_scale_and_origin() {
    let mut file = Fixture::square();
    file.json["nodes"][0] =
        json!({"mesh": 0, "scale": [300, 150, 1], "translation": [900, -70, 5]});
    for packing in [Packing::Glb, Packing::ExternalBuffer, Packing::DataUri] {
        let model = Model::load(&file.save(packing)).unwrap();
        let highest = model
            .fit(None, 2.0)
            .transform_point3(model.bounds(None).max);
        assert!(highest.abs_diff_eq(vec3(1.0, 1.0, 0.0), 1e-5), "{highest}");
    }
}

#[test]
fn lists_strips_fans_and_mirrored_nodes_face_the_camera_and_the_light() {
    let render = |mode: u32, order: &[[u8; 1]], mirror: f32| {
        let mut file = Fixture::square();
        let indices = file.bytes(order);
        *file.primitive() =
            json!({"attributes": {"POSITION": 0}, "mode": mode, "indices": indices, "material": 0});
        file.json["materials"][0] = json!({"pbrMetallicRoughness": {"metallicFactor": 0}});
        file.json["nodes"][0]["scale"] = json!([mirror, 1, 1]);
        let mut scene = staged(&file);
        scene.sun = Box::new(|_| Sun {
            direction: Vec3::Z,
            color: Vec3::ONE,
        });
        picture_of(scene).color
    };
    let strip = [[0], [1], [2], [3]];
    for picture in [
        render(4, &[[0], [1], [2], [2], [1], [3]], 1.0),
        render(5, &strip, 1.0),
        render(5, &strip, -1.0),
        render(6, &[[0], [1], [3], [2]], 1.0),
    ] {
        for (x, y) in [(9, 16), (22, 16), (16, 9), (16, 22)] {
            assert!(
                (picture.pixel(x, y)[0] - 1.0).abs() < 0.05,
                "{:?}",
                picture.pixel(x, y)
            );
        }
        assert_eq!(picture.pixel(2, 2)[0], 0.0);
    }
}

/// The square in `material`, which may use `texture` as texture 0.
fn textured(texture: &image::RgbaImage, material: Value) -> Fixture {
    let mut file = Fixture::square();
    texture.save(file.folder.path().join("map.png")).unwrap();
    let uvs = file.floats(&[[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]);
    file.primitive()["attributes"] = json!({"POSITION": 0, "TEXCOORD_0": uvs});
    file.json["images"] = json!([{"uri": "map.png"}]);
    file.json["textures"] = json!([{"source": 0}]);
    file.json["materials"][0] = material;
    file
}

#[test]
fn colour_maps_are_srgb_and_alpha_tested() {
    let texture = image::RgbaImage::from_fn(16, 16, |x, y| {
        [188, 0, 0, if x < 8 && y < 8 { 255 } else { 0 }].into()
    });
    let material = json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
        "alphaMode": "MASK",
        "extensions": {"KHR_materials_unlit": {}},
    });
    let frame = picture_of(staged(&textured(&texture, material)));
    assert!((frame.color.pixel(11, 11)[0] - 0.503).abs() < 0.01);
    for (x, y) in [(20, 11), (11, 20)] {
        assert_eq!(frame.depth[y * 32 + x], 0.0);
    }
}

#[test]
fn normal_maps_have_red_right_and_green_up_with_no_tangents() {
    let texture = image::RgbaImage::from_pixel(4, 4, [200, 200, 204, 255].into());
    let material =
        json!({"normalTexture": {"index": 0}, "pbrMetallicRoughness": {"metallicFactor": 0}});
    let file = textured(&texture, material);
    let lit_from = |x, y| {
        let mut scene = staged(&file);
        let direction = vec3(x, y, 1.0).normalize();
        scene.sun = Box::new(move |_| Sun {
            direction,
            color: Vec3::ONE,
        });
        picture_of(scene).color.pixel(16, 16)[0]
    };
    assert!(lit_from(1.0, 1.0) > 0.95);
    assert!(lit_from(-1.0, 1.0) < 0.45 && lit_from(1.0, -1.0) < 0.45);
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let file = Fixture::square();
    let path = file.save(Packing::ExternalBuffer);
    std::fs::remove_file(file.folder.path().join("my data.bin")).unwrap();
    let error = error_of(&path);
    assert!(
        error.contains("model.gltf") && error.contains("data.bin"),
        "{error}"
    );

    type Damage = fn(&mut Value);
    let cases: [(Damage, &str); 6] = [
        (
            |json| {
                json["images"] = json!([{"uri": "caf%E9.png"}]);
                json["textures"] = json!([{"source": 0}]);
                json["materials"][0]["emissiveTexture"] = json!({"index": 0});
            },
            "caf%E9.png",
        ),
        (
            |json| json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]),
            "KHR_draco",
        ),
        (
            |json| json["accessors"][0]["count"] = json!(400),
            "accessor 0",
        ),
        (
            |json| json["accessors"][1]["count"] = json!(2),
            "too few vertices",
        ),
        (|json| json["nodes"][0]["children"] = json!([0]), "node 0"),
        (
            |json| json["scenes"][0]["nodes"] = json!([]),
            "no triangles",
        ),
    ];
    for (damage, cause) in cases {
        let mut file = Fixture::square();
        damage(&mut file.json);
        let error = error_of(&file.save(Packing::Glb));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_file_cut_short_anywhere_is_an_error() {
    let file = skinned();
    let path = file.save(Packing::Glb);
    let whole = std::fs::read(&path).unwrap();
    for length in (0..whole.len()).step_by(7) {
        std::fs::write(&path, &whole[..length]).unwrap();
        assert!(error_of(&path).contains("model.glb"));
    }
}

fn numbers_in(json: &mut Value) -> Vec<&mut Value> {
    match json {
        Value::Array(items) => items.iter_mut().flat_map(numbers_in).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(numbers_in).collect(),
        Value::Number(_) => vec![json],
        _ => Vec::new(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_wrong_number_gives_an_error_or_a_usable_model(
        skin in any::<bool>(),
        place in any::<prop::sample::Index>(),
        number in prop_oneof![0..12_u32, Just(5123), Just(u32::MAX)],
    ) {
        let mut file = if skin { skinned() } else { morphed() };
        let mut numbers = numbers_in(&mut file.json);
        **place.get_mut(&mut numbers) = json!(number);
        if let Ok(model) = file.load() {
            prop_assert!(!model.pose(Some(0), 0.7).is_empty());
        }
    }
}

#[test]
#[ignore = "needs SUBTEXEL_DATA"]
fn every_sample_model_loads_and_shows() {
    let models = Path::new(&std::env::var("SUBTEXEL_DATA").unwrap()).join("models");
    let paths: Vec<_> = models
        .read_dir()
        .unwrap()
        .map(|e| e.unwrap().path())
        .collect();
    assert!(!paths.is_empty());
    for path in paths {
        let scene = || Scene::from_gltf(&path, 0, &Assets::default()).unwrap();
        let (with, mut without) = (scene(), scene());
        drop(without.objects.remove(0));
        let [with, without] = [with, without].map(|s| record(s, settings([96, 96], 1)).remove(0).0);
        let covered = with
            .depth
            .iter()
            .zip(&without.depth)
            .filter(|(a, b)| a > b)
            .count();
        assert!(covered > 40, "{} covers {covered} pixels", path.display());
        let (colors, motion) = (with.color.pixels.as_flattened(), with.motion.as_flattened());
        assert!(colors.iter().chain(motion).all(|value| value.is_finite()));
    }
}
