//! Code that runs with no call in sight: accessors, method groups, and what a disposal sets off.

use caplint_flow::*;
use caplint_semantic::{Call, Callee, MemberId, Ty};
use caplint_syntax::ast::*;
use caplint_syntax::outline::MemberKind;

use crate::Analysis;

impl Analysis<'_> {
    pub(crate) fn getter_effects(&self, id: ExprId, shape: Shape) -> Option<Effects> {
        let Some(property) = self.accessed(id) else {
            let (ty, name) = match &self.tree[id].kind {
                Expr::Name(name, _) => (self.resolver.this_type(), name),
                Expr::Member { target, name, .. } => {
                    match self.compiled_getter(*target, name, shape) {
                        None => (self.resolver.type_of(*target), name),
                        compiled => return compiled,
                    }
                }
                _ => return None,
            };
            return self.method_group(&ty?, name, shape);
        };
        let member = self.resolver.project.member(property);
        let has_code = member.kind == MemberKind::Property
            && !member.is_static
            && self.session.has_accessor_code(property, Slot::This);
        let mut effects = has_code.then(|| self.session.summary(property, Slot::This, shape))??;
        effects.retain(|effect| {
            matches!(
                effect.kind,
                EffectKind::Runs(_) | EffectKind::Result(_) | EffectKind::Finishes
            )
        });
        Some(effects)
    }

    pub(crate) fn setter_effects(&self, assignment: ExprId, shape: Shape) -> Option<Effects> {
        let Expr::Assign { target, .. } = self.tree[assignment].kind else { return None };
        let property = self.accessed(target).filter(|_| shape.is_callable())?;
        let member = self.resolver.project.member(property);
        let has_code = member.kind != MemberKind::Field
            && self.session.has_accessor_code(property, Slot::Argument(0));
        let mut effects = (has_code && !member.is_virtual)
            .then(|| self.session.summary(property, Slot::Argument(0), shape))??;
        effects.retain(|effect| !matches!(effect.kind, EffectKind::Result(_)));
        // What it hands to `SetProperty(ref field, value)` is lost sight of, not dropped.
        effects.retain(|effect| {
            !matches!(effect.kind, EffectKind::Runs(_))
                || effect.why.confidence == Confidence::Certain
        });
        Some(effects)
    }

    /// Disposing an object lets go of what it keeps, but may run it first.
    pub(crate) fn disposal_effects(
        &self,
        call: Option<&Call>,
        role: Role,
        shape: Shape,
    ) -> Effects {
        // What `Disposable.Create` gives runs its delegate once, as a `Lazy` does.
        if shape.is(Core::Lazy) {
            return [EffectKind::Runs(Manner::Plain).into(), EffectKind::Empties.into()]
                .into_iter()
                .collect();
        }
        if !shape.is(Core::Handle) && !shape.is(Core::Object) && !shape.has_field() {
            return Effects::new();
        }
        let own = call.filter(|_| role == Role::Receiver).and_then(|call| match &call.callee {
            Callee::Method(method) => self.source_effects(call, method, role, shape),
            _ => None,
        });
        let mut effects = own.unwrap_or_default();
        effects.retain(|effect| {
            matches!(effect.kind, EffectKind::Runs(_))
                && effect.why.confidence == Confidence::Certain
        });
        effects.extend(Behaviour::Releases.effects(role, shape, &|_| None));
        effects
    }

    /// The project's field, property, indexer or event that an expression names.
    fn accessed(&self, id: ExprId) -> Option<MemberId> {
        let resolver = &self.resolver;
        let (member, _) = match &self.tree[id].kind {
            Expr::Name(name, _) => resolver.named_member(name)?,
            Expr::Member { target, name, .. } => {
                let ty = resolver.type_of(*target).or_else(|| resolver.as_type(*target))?;
                resolver.data_member(&ty, name)?
            }
            Expr::Index { target, .. } => {
                resolver.data_member(&resolver.type_of(*target)?, "this")?
            }
            Expr::Slot(Some(name), _) => {
                let creation = self.bindings.ancestors(id).nth(3)?;
                resolver.data_member(&resolver.type_of(creation)?, name)?
            }
            _ => return None,
        };
        Some(member)
    }

    /// `job.Run` with no call is a delegate that keeps `job`, and does what the method does.
    fn method_group(&self, ty: &Ty, name: &str, shape: Shape) -> Option<Effects> {
        let &(method, _) = self.resolver.members_named(ty, name).first()?;
        let member = self.resolver.project.member(method);
        if member.is_static {
            return None;
        }
        if member.is_virtual {
            let delegate = Effect::from(EffectKind::Result(Core::Delegate.into()));
            return Some([delegate.at_most(Confidence::Likely)].into_iter().collect());
        }
        let mut effects = self.session.summary(method, Slot::This, shape)?;
        effects.retain(|effect| matches!(effect.kind, EffectKind::Runs(_) | EffectKind::Result(_)));
        Some(when_called(&effects))
    }
}
