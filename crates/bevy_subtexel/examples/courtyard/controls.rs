//! The keys, and the text that says what is running.

use std::time::Duration;

use bevy::{diagnostic::DiagnosticsStore, prelude::*};
use bevy_subtexel::{
    DebugView, FRAME_GPU_TIME, Method, QualityMode, RenderScale, Subtexel, SubtexelStatus,
};

const KEYS: &str = "Space on/off   M method   Q mode   F frame-time target   S sharpen   \
                    D debug view   R reset   C capture";

const FRAME_TIME_TARGET: RenderScale = RenderScale::FrameTime {
    target: Duration::from_millis(16),
    max_ratio: 3.0,
};

pub fn add(app: &mut App) {
    app.add_systems(Update, (toggle, adjust, describe).chain());
    #[cfg(feature = "capture")]
    app.add_systems(Update, capture);
    app.world_mut().spawn((
        Text::default(),
        TextFont::from_font_size(16.0),
        BackgroundColor(Color::BLACK.with_alpha(0.6)),
        Node {
            margin: px(12).all(),
            padding: px(8).all(),
            align_self: AlignSelf::End,
            ..default()
        },
    ));
}

fn toggle(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    camera: Single<(Entity, Option<&Subtexel>), With<Camera3d>>,
    mut put_away: Local<Subtexel>,
) {
    if !keys.just_pressed(KeyCode::Space) {
        return;
    }
    let (entity, settings) = *camera;
    if let Some(settings) = settings {
        *put_away = settings.clone();
        commands.entity(entity).remove::<Subtexel>();
    } else {
        commands.entity(entity).insert(put_away.clone());
    }
}

/// The choice that follows `current`, or the first.
fn next<T: PartialEq + Copy>(choices: &[T], current: T) -> T {
    let place = choices.iter().position(|&choice| choice == current);
    choices[place.map_or(0, |place| (place + 1) % choices.len())]
}

fn adjust(keys: Res<ButtonInput<KeyCode>>, mut settings: Single<&mut Subtexel>) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::KeyM => settings.method = next(&Method::ALL, settings.method),
            KeyCode::KeyQ => {
                settings.scale = next(&QualityMode::ALL.map(RenderScale::Mode), settings.scale);
            }
            KeyCode::KeyF => settings.scale = FRAME_TIME_TARGET,
            KeyCode::KeyS => {
                settings.sharpness = next(&[None, Some(0.5), Some(1.0)], settings.sharpness);
            }
            KeyCode::KeyD => {
                let views = [&DebugView::ALL.map(Some)[..], &[None]].concat();
                settings.debug_view = next(&views, settings.debug_view);
            }
            KeyCode::KeyR => settings.reset = true,
            _ => {}
        }
    }
}

#[cfg(feature = "capture")]
fn capture(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    camera: Single<Entity, With<Subtexel>>,
    frame: Res<bevy::diagnostic::FrameCount>,
) {
    if keys.just_pressed(KeyCode::KeyC) {
        let folder = format!("out/capture-{}", frame.0);
        let capture = bevy_subtexel::Capture::new(folder, 16);
        commands.entity(*camera).insert(capture);
    }
}

fn describe(
    camera: Option<Single<(&Subtexel, &SubtexelStatus)>>,
    diagnostics: Res<DiagnosticsStore>,
    mut text: Single<&mut Text>,
) {
    let mut parts = Vec::new();
    match camera.as_deref() {
        None => parts.push("Native with Bevy's TAA".to_owned()),
        Some((_, SubtexelStatus::Unsupported(reason))) => parts.push(format!("Native: {reason}")),
        Some((
            settings,
            SubtexelStatus::Upscaling {
                method,
                render_size: from,
                output_size: to,
            },
        )) => {
            parts.push(format!("Subtexel {method}"));
            parts.push(match settings.scale {
                RenderScale::Mode(mode) => mode.to_string(),
                RenderScale::Ratio(ratio) => format!("ratio {ratio}"),
                RenderScale::FrameTime { target, .. } => format!("under {target:?}"),
            });
            parts.push(format!("{}x{} to {}x{}", from.x, from.y, to.x, to.y));
            parts.extend(settings.sharpness.map(|value| format!("sharpness {value}")));
            parts.extend(settings.debug_view.map(|view| view.name().to_owned()));
        }
    }
    let time = diagnostics
        .get(&FRAME_GPU_TIME)
        .and_then(|time| time.smoothed());
    parts.extend(time.map(|time| format!("{time:.1} ms on the GPU")));
    text.0 = format!("{}\n{KEYS}", parts.join(", "));
}
