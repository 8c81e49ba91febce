//! The parameters of a primary constructor, which become fields when a member uses them.

use caplint_syntax::Name;
use caplint_syntax::ast::*;
use caplint_syntax::outline::MemberKind;

use crate::{BoundMember, Resolver};

impl Resolver<'_> {
    /// Each use in this member of a parameter of its type's primary constructor. A record's are properties.
    pub fn primary_parameters(&self) -> impl Iterator<Item = (&Name, ExprId)> {
        let (project, member) = (self.project, self.member);
        let owner = project.owner(member.id).filter(|&owner| !project.declaration(owner).is_record);
        let mut members = owner.into_iter().flat_map(|owner| project.all_members(owner));
        let constructor =
            members.find(|&id| project.member(id).kind == MemberKind::PrimaryConstructor);
        let expressions = member.tree.expressions.iter().zip((0..).map(ExprId));
        expressions.filter_map(move |(expression, id)| {
            let (Expr::Name(name, _), constructor) = (&expression.kind, constructor?) else {
                return None;
            };
            let mut around = member.bindings.ancestors(id);
            let is_it = member.bindings.binding(id).is_none()
                && project.signature(constructor).parameters.iter().any(|p| p.name == *name)
                && self.named_member(name).is_some_and(|(found, _)| found == constructor)
                && !around.any(|id| matches!(member.tree[id].kind, Expr::NameOf(_)));
            is_it.then_some((name, id))
        })
    }

    /// Whether the body of any member of this type uses the parameter. An initialiser does not count.
    pub fn is_kept_in_field(&self, parameter: &str) -> bool {
        let project = self.project;
        let owner = project.owner(self.member.id);
        owner.into_iter().flat_map(|owner| project.all_members(owner)).any(|id| {
            if project.member(id).kind == MemberKind::PrimaryConstructor
                || !project.file(id.file).may_name(project.member(id), parameter)
            {
                return false;
            }
            let Ok(member) = BoundMember::new(project, id) else { return false };
            let tree = &member.tree;
            let in_initializer = |at: ExprId| {
                let mut roots = tree.roots.iter().map(|&root| &tree[root]);
                roots.any(|f| f.kind == FunctionKind::Initializer && f.span.contains(tree[at].span))
            };
            let resolver = Resolver::new(project, &member, self.library, self.cache);
            resolver.primary_parameters().any(|(name, at)| name == parameter && !in_initializer(at))
        })
    }
}
