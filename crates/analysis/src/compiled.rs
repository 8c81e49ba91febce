//! What a call into a compiled library does, read from the library's assembly.

use std::cell::RefCell;

use caplint_assembly as assembly;
use caplint_flow::*;
use caplint_semantic::{Call, Callee, MemberId};
use caplint_syntax::ast::ExprId;
use rustc_hash::FxHashMap;

use crate::Analysis;

/// What does this call do with a holder of this shape in this role?
type Question = (MemberId, ExprId, Role, Shape);

/// What one session has asked of assemblies.
#[derive(Default)]
pub(crate) struct Compiled {
    effects: RefCell<FxHashMap<Question, Option<Effects>>>,
}

impl Analysis<'_> {
    /// `None` leaves the call to the bundled table and to its evidence.
    pub(crate) fn compiled_effects(
        &self,
        id: ExprId,
        call: &Call,
        role: Role,
        shape: Shape,
    ) -> Option<Effects> {
        let (known, key) =
            (&self.session.compiled.effects, (self.resolver.member.id, id, role, shape));
        if let Some(effects) = known.borrow().get(&key) {
            return effects.clone();
        }
        let is_listed = self.has_entry(call, role);
        // Of the libraries that the table describes, only delegate arguments are left to ask about.
        let is_open = !is_listed && role != Role::Receiver && shape.is_callable();
        let read = |callee: &assembly::Callee| {
            // The base library has an extension method of nearly every name.
            let counts = match callee.is_described() {
                true => is_open && callee.is_sure,
                false => callee.is_sure || !is_listed,
            };
            let is_rivalled = !callee.is_sure && matches!(call.callee, Callee::Namesakes(_));
            (counts && !is_rivalled).then(|| callee.effects(role, shape))?
        };
        let effects = self.with_callee(id, is_open, read);
        known.borrow_mut().insert(key, effects.clone());
        effects
    }

    /// What the getter of a compiled type's property does with its object.
    pub(crate) fn compiled_getter(
        &self,
        target: ExprId,
        name: &str,
        shape: Shape,
    ) -> Option<Effects> {
        let resolver = self.resolver.with_assemblies(false)?;
        resolver.compiled_getter(target, name)?.effects(Role::Receiver, shape)
    }

    pub(crate) fn compiled_returns_fresh(&self, id: ExprId) -> bool {
        self.with_callee(id, false, |callee| Some(callee.is_sure && callee.returns_fresh()))
            == Some(true)
    }

    /// Whether a compiled method only reads the `ref` argument at this position.
    pub(crate) fn compiled_only_reads(&self, id: ExprId, position: usize) -> bool {
        self.with_callee(id, false, |callee| Some(callee.only_reads(position))) == Some(true)
    }

    fn with_callee<T>(
        &self,
        id: ExprId,
        described: bool,
        ask: impl FnOnce(&assembly::Callee) -> Option<T>,
    ) -> Option<T> {
        ask(&self.resolver.with_assemblies(described)?.compiled_callee(id)?)
    }
}
