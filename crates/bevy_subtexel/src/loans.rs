//! Changes to the main world that last only while Bevy extracts it.
//!
//! Bevy decides on prepasses, HDR and MSAA from the main world's components. Lending those, and
//! taking them back at once, leaves nothing to restore when the upscaler is removed, whatever the
//! user did to the camera in between.

use bevy::{ecs::component::Mutable, prelude::*};

type Undo = Box<dyn FnOnce(&mut World)>;

/// The changes that are still to be undone.
#[derive(Default)]
#[must_use]
pub(crate) struct Loans(Vec<Undo>);

impl Loans {
    /// Gives `entity` a `C`, unless it has one.
    pub fn insert<C: Component + Default>(&mut self, world: &mut World, entity: Entity) {
        if let Ok(mut borrower) = world.get_entity_mut(entity)
            && !borrower.contains::<C>()
        {
            borrower.insert(C::default());
            self.on_return(move |world| {
                if let Ok(mut borrower) = world.get_entity_mut(entity) {
                    borrower.remove::<C>();
                }
            });
        }
    }

    /// Changes `entity`'s `C`, if it has one, unseen by change detection.
    pub fn change<C: Component<Mutability = Mutable> + Clone>(
        &mut self,
        world: &mut World,
        entity: Entity,
        change: impl FnOnce(&mut C),
    ) {
        let Some(mut component) = world.get_mut::<C>(entity) else {
            return;
        };
        let original = component.clone();
        change(component.bypass_change_detection());
        self.on_return(move |world| {
            if let Some(mut component) = world.get_mut::<C>(entity) {
                *component.bypass_change_detection() = original;
            }
        });
    }

    /// Notes how to undo some other change.
    pub fn on_return(&mut self, undo: impl FnOnce(&mut World) + 'static) {
        self.0.push(Box::new(undo));
    }

    /// Undoes everything.
    pub fn take_back(self, world: &mut World) {
        self.0.into_iter().rev().for_each(|undo| undo(world));
    }
}
