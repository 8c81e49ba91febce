//! Puts what IL does with a delegate into the words of the bundled table, so that the two compare.

use caplint_flow::*;

use crate::callee::holds;
use crate::read::Type;
use crate::summaries::{Summaries, returns_sequence, table_entry};
use crate::{Assembly, Knowledge, MethodDef, References};

/// One delegate parameter of a public method.
pub struct Surveyed<'a> {
    pub method: MethodDef<'a>,
    /// The name under which a table has the method's type: for an extension, the extended one.
    pub ty: &'a str,
    /// Its index among the arguments of a call.
    pub argument: u32,
    /// `None` where IL cannot tell.
    pub derived: Option<Behaviour>,
    /// The last step that leads to the derived behaviour.
    pub reason: String,
    /// What the hand-kept table says.
    pub listed: Option<Behaviour>,
}

/// Every delegate that code outside can pass to a method of the assembly.
pub fn survey<'a>(
    references: &'a References,
    assembly: &'a Assembly,
    knowledge: Knowledge,
) -> Vec<Surveyed<'a>> {
    let mut surveyed = Vec::new();
    for owner in assembly.types().filter(|ty| ty.is_visible() && !ty.is_delegate()) {
        let is_accessor =
            |method: &MethodDef| method.flags() & 0x800 != 0 && !method.is_constructor();
        for method in owner.methods().filter(|method| method.is_visible() && !is_accessor(method)) {
            let parameters =
                method.signature().map(|signature| signature.parameters).unwrap_or_default();
            let this = parameters.first().filter(|_| method.is_extension());
            let ty = this.map_or(owner.short_name(), |this| assembly.short_name(this));
            let entry = |ty| table_entry(owner.namespace(), ty, method.name());
            for (index, parameter) in
                parameters.iter().enumerate().skip(usize::from(this.is_some()))
            {
                if delegate_result(references, assembly, parameter).is_none()
                    && assembly.short_name(parameter) != "Delegate"
                {
                    continue;
                }
                let derived = derive(references, knowledge, method, index);
                let argument = (index - usize::from(this.is_some())) as u32;
                let trail = derived.as_ref().and_then(|(_, why)| why.trail.as_ref()?.last());
                surveyed.push(Surveyed {
                    method,
                    ty,
                    reason: trail.map(ToString::to_string).unwrap_or_default(),
                    derived: derived.map(|(behaviour, _)| behaviour),
                    argument,
                    listed: (Table::bundled().of_type(ty, method.name()))
                        .or(entry(owner.short_name()))
                        .and_then(|entry| entry.at(Some(argument))),
                });
            }
        }
    }
    surveyed
}

/// What a method does with the delegate in a parameter, if its IL leaves no doubt.
pub(crate) fn derive<'a>(
    references: &'a References,
    knowledge: Knowledge,
    method: MethodDef<'a>,
    index: usize,
) -> Option<(Behaviour, Why)> {
    let slot = Slot::Argument(index as u32);
    let signature = method.signature()?;
    let result = method.assembly.short_name(&signature.result);
    let summaries = Summaries::new(references, knowledge);
    let effects = summaries.of_call(method, Some(method.owner()), slot, Core::Delegate.into())?;
    // `RemoveEventHandler` passes its delegate on just as `AddEventHandler` does.
    if Evidence::of_name(method.name()).suggests_releasing() && effects.iter().any(holds) {
        return None;
    }
    let sure = |wanted: &dyn Fn(EffectKind) -> bool| {
        let is_it =
            |effect: &&Effect| effect.why.confidence == Confidence::Certain && wanted(effect.kind);
        effects
            .iter()
            .filter(|effect| holds(effect) || matches!(effect.kind, EffectKind::Runs(_)))
            .find(is_it)
    };
    let own = Place::Role(if method.is_extension() { Role::Argument(0) } else { Role::Receiver });
    let is_store = |kind, wanted| matches!(kind, EffectKind::Stored(place, shape) if place == wanted && !shape.is_receipt());
    let (behaviour, effect) = if let Some(effect) = sure(&|kind| is_store(kind, own)) {
        (if method.is_constructor() { Behaviour::Holds } else { Behaviour::Keeps }, effect)
    } else if let Some(effect) = sure(&|kind| is_store(kind, Place::World)) {
        (Behaviour::Keeps, effect)
    } else if let Some(effect) = sure(&|kind| matches!(kind, EffectKind::Result(_))) {
        let EffectKind::Result(shape) = effect.kind else { return None };
        let behaviour = match shape.core {
            Core::Task if shape.outer().is_some() => return None,
            Core::Task if effect.why.hold == Hold::Threaded => Behaviour::Starts,
            Core::Task => Behaviour::Awaits,
            Core::Query if shape.outer().is_none() && returns_sequence(method) => {
                Behaviour::Filters
            }
            // The callback of `BeginRead` runs whether or not the result is kept.
            _ if result == "IAsyncResult" => Behaviour::Queues,
            _ => Behaviour::Holds,
        };
        (behaviour, effect)
    } else if let Some(effect) = sure(&|kind| kind == EffectKind::Starts) {
        (Behaviour::Queues, effect)
    } else if effects.iter().any(|effect| holds(effect) || effect.kind == EffectKind::Releases) {
        // What is let go of on one path may well be kept on another.
        return None;
    } else {
        let given = delegate_result(references, method.assembly, signature.parameters.get(index)?);
        // Whoever is given an async function and returns no task has waited for it, or should have.
        let waits = given.is_some_and(|given| given.ends_with("Task")) && !result.ends_with("Task");
        (
            if waits { Behaviour::Waits } else { Behaviour::Runs },
            sure(&|kind| matches!(kind, EffectKind::Runs(_)))?,
        )
    };
    Some((behaviour, effect.why.clone()))
}

/// The name of the type that a delegate type gives; `None` if it is no delegate, or is not found.
fn delegate_result<'a>(
    references: &'a References,
    assembly: &'a Assembly,
    ty: &Type,
) -> Option<&'a str> {
    match (assembly.short_name(ty), ty.arguments()) {
        ("Expression", [inner]) => delegate_result(references, assembly, inner),
        ("Action", _) => Some("void"),
        ("Func", [.., last]) => Some(assembly.short_name(last)),
        _ => {
            let definition = references.resolve_type(assembly, ty.token()?)?;
            Some(definition.assembly.short_name(&definition.invocation()?.result))
        }
    }
}
