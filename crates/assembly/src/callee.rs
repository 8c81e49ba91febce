//! A call in the source, with the compiled methods that it can mean, and what they do.

use caplint_flow::*;
use compact_str::format_compact;

use crate::read::{Action, Op};
use crate::references::is_described;
use crate::summaries::{Summaries, table_entry};
use crate::survey::derive;
use crate::{Knowledge, MethodDef, References, TypeDef};

/// A method, and how the arguments of a call reach it.
pub struct Overload<'a> {
    pub method: MethodDef<'a>,
    /// The receiver is passed as the first argument.
    pub as_extension: bool,
    /// For each written argument, the index of its parameter.
    pub parameters: Vec<usize>,
    /// The index of a `params` parameter.
    pub rest: Option<usize>,
}

pub struct Callee<'a> {
    references: &'a References,
    /// At least one. They suit the arguments equally well.
    overloads: Vec<Overload<'a>>,
    /// The type of the receiver.
    near: Option<TypeDef<'a>>,
    /// The types lead to it, and not just its name.
    pub is_sure: bool,
}

impl<'a> Callee<'a> {
    pub fn new(
        references: &'a References,
        overloads: Vec<Overload<'a>>,
        near: Option<TypeDef<'a>>,
        is_sure: bool,
    ) -> Self {
        Self { references, overloads, near, is_sure }
    }

    /// Whether it is in a library that the bundled table describes.
    pub fn is_described(&self) -> bool {
        is_described(self.overloads[0].method.owner().namespace())
    }

    /// Whether it returns an object that nothing else refers to.
    pub fn returns_fresh(&self) -> bool {
        let summaries = Summaries::new(self.references, Knowledge::TableAndIl);
        !self.is_described()
            && self.overloads.iter().all(|overload| summaries.returns_fresh(overload.method))
    }

    /// Whether each use of the `ref` argument at this position loads from it.
    pub fn only_reads(&self, position: usize) -> bool {
        self.overloads.iter().all(|Overload { method, parameters, .. }| {
            let index = (parameters[position] + usize::from(!method.is_static())) as i64;
            let Ok(Some(body)) = method.body() else { return false };
            let is_use = |op: &Op| op.code.action == Action::LoadArgument && op.integer() == index;
            let loads = |op: &Op| matches!(op.code.stem(), "ldind" | "ldobj" | "ldfld");
            !method.is_overridable()
                && method.lowered().is_some_and(|lowered| lowered.returns)
                && body.ops.windows(2).all(|pair| !is_use(&pair[0]) || loads(&pair[1]))
        })
    }

    /// What the call does with a holder, in terms of the arguments as they are written.
    /// `None` if that is unknown.
    pub fn effects(&self, role: Role, shape: Shape) -> Option<Effects> {
        let one = |overload| match self.is_described() {
            true => self.by_behaviour(overload, role, shape),
            false => self.by_summary(overload, role, shape),
        };
        let summaries: Vec<_> = self.overloads.iter().map(one).collect::<Option<_>>()?;
        let agreed = summaries.iter().all(|effects| effects.iter().any(holds));
        let most = if self.is_sure { Confidence::Certain } else { Confidence::Likely };
        let mut effects = Effects::new();
        for effect in summaries.into_iter().flatten() {
            let most = if holds(&effect) && !agreed { Confidence::Possible } else { most };
            effect.at_most(most).add_to(&mut effects);
        }
        // Where the trail goes cold, the name and the use of the call still say what they would have.
        let surest =
            effects.iter().filter(|effect| holds(effect)).map(|effect| effect.why.confidence).max();
        (surest != Some(Confidence::Possible) || role == Role::Receiver).then_some(effects)
    }

    /// In a described library only an exact answer counts, and in the table's words. Findings are
    /// then the same as with the table that is generated from the runtime.
    fn by_behaviour(&self, overload: &Overload<'a>, role: Role, shape: Shape) -> Option<Effects> {
        let (method, Role::Argument(position)) = (overload.method, role) else { return None };
        let owner = method.owner();
        if let Some(entry) = table_entry(owner.namespace(), owner.short_name(), method.name()) {
            return Some(entry.at(role.argument())?.effects(role, shape, &|_| None));
        }
        let index = overload.parameters[position as usize];
        let (behaviour, why) = derive(self.references, Knowledge::TableAndIl, method, index)?;
        let mut effects = behaviour.effects(role, shape, &|_| None);
        for effect in &mut effects {
            effect.why.trail.clone_from(&why.trail);
            name_source(effect, method);
        }
        Some(effects)
    }

    fn by_summary(&self, overload: &Overload<'a>, role: Role, mut shape: Shape) -> Option<Effects> {
        let method = overload.method;
        let slot = match role {
            Role::Receiver if overload.as_extension => Slot::Argument(0),
            Role::Receiver if method.is_static() => return Some(Effects::new()),
            Role::Receiver => self.has_place_for(overload, shape).then_some(Slot::This)?,
            Role::Argument(position) => {
                let index = overload.parameters[position as usize];
                if overload.rest == Some(index) && shape.outer() != Some(Layer::Item) {
                    shape = shape.wrap(Layer::Item);
                }
                Slot::Argument(index as u32)
            }
        };
        // A method that only throws stands in for one that is elsewhere.
        if !method.is_overridable() && !method.lowered()?.returns {
            return None;
        }
        let summaries = Summaries::new(self.references, Knowledge::TableAndIl);
        let mut effects =
            summaries.of_call(method, self.near.or(Some(method.owner())), slot, shape)?;
        for effect in &mut effects {
            effect.move_store(|place| caller_place(overload, place));
            name_source(effect, method);
        }
        Some(effects)
    }

    /// Whether the receiver has the field that holds the closure. If the source set a property, or
    /// gave the object to an unknown callee, IL would look for the closure in vain.
    fn has_place_for(&self, overload: &Overload<'a>, shape: Shape) -> bool {
        let Some(Layer::Field(field)) = shape.outer() else { return false };
        let classes = self.references.classes(self.near.unwrap_or(overload.method.owner()));
        classes
            .flat_map(TypeDef::fields)
            .any(|(_, own)| field.matches(crate::generated::field_name(own.name)))
    }
}

/// Whether the closure outlives the call by this effect.
pub(crate) fn holds(effect: &Effect) -> bool {
    match effect.kind {
        EffectKind::Stored(_, shape)
        | EffectKind::Assigned(_, shape)
        | EffectKind::Result(shape) => !matches!(shape.core, Core::Handle | Core::Signal),
        kind => kind == EffectKind::Starts,
    }
}

/// Leaves of the trail its last step, after the name of the file that was read.
fn name_source(effect: &mut Effect, method: MethodDef) {
    let file = method.assembly.path().file_name().unwrap_or_default().display();
    if let Some(last) = effect.why.trail.as_ref().and_then(|trail| trail.last()) {
        // A name in an assembly can be any text.
        let step = format_compact!("{file}: {last}").replace(char::is_control, "\u{fffd}");
        effect.why.trail = Some([step.into()].into());
    }
}

/// From the callee's parameters to the call's arguments.
fn caller_place(overload: &Overload, place: Place) -> Place {
    match place {
        Place::Role(Role::Argument(0)) if overload.as_extension => Place::Role(Role::Receiver),
        Place::Role(Role::Argument(index)) => {
            let position =
                overload.parameters.iter().position(|&parameter| parameter == index as usize);
            position.map_or(Place::World, |position| Place::Role(Role::Argument(position as u32)))
        }
        Place::Captured(_) => Place::World,
        other => other,
    }
}
