//! The classes that one lowered method adds to its type, with their members in the order of metadata.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::names::with_arity;
use crate::*;

#[derive(Debug)]
pub struct Class {
    pub role: Generated,
    /// As in metadata, where a generic class ends in `` `1 ``.
    pub name: String,
    /// As C# would write it.
    pub written: String,
    pub is_struct: bool,
    pub fields: Vec<Field>,
    pub methods: Vec<NestedId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generated {
    Environment(ScopeId),
    /// This method's share of the class that holds the lambdas which capture nothing.
    Singleton,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub role: FieldRole,
    /// `None` where the source does not tell.
    pub ty: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldRole {
    Captured(Captured),
    Link(Link),
    /// The delegate of this function.
    Cache(NestedId),
    /// The singleton itself.
    Instance,
}

impl Lowered<'_> {
    /// A class comes after the one that it links to.
    pub fn classes(&self) -> Vec<Class> {
        let conversion = &self.conversion;
        let mut methods: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for id in conversion.function_ids() {
            let own = Some(id).filter(|&id| conversion[id].form != Form::ExpressionTree);
            methods.entry(conversion[id].host).or_default().extend(own);
        }
        let mut classes = Vec::new();
        for (scope, environment) in conversion.environments() {
            let captured = environment.variables.iter().map(|&captured| Field {
                name: self.field_name(captured),
                role: FieldRole::Captured(captured),
                ty: match captured {
                    Captured::This => self.this_type(),
                    _ => captured.variable().and_then(|id| types::of_variable(self.resolver, id)),
                },
            });
            let link = environment.link.map(|link| Field {
                name: self.link_name(scope),
                role: FieldRole::Link(link),
                ty: match link {
                    Link::Environment(parent) => {
                        Some(self.written_name(Generated::Environment(parent)))
                    }
                    Link::This => self.this_type(),
                },
            });
            let own = methods.remove(&Host::Environment(scope)).unwrap_or_default();
            let class =
                self.class(Generated::Environment(scope), captured.chain(link).collect(), own);
            classes.push(Class { is_struct: environment.is_struct, ..class });
        }
        if let Some(own) = methods.remove(&Host::Singleton) {
            let ty = Some(self.written_name(Generated::Singleton));
            let instance = Field { name: "<>9".to_owned(), role: FieldRole::Instance, ty };
            classes.push(self.class(Generated::Singleton, vec![instance], own));
        }
        classes
    }

    fn class(&self, role: Generated, mut fields: Vec<Field>, methods: Vec<NestedId>) -> Class {
        let conversion = &self.conversion;
        // A cache is added when its lambda has been rewritten, which is after the lambdas in it.
        let mut cached: Vec<_> =
            methods.iter().copied().filter(|&id| conversion[id].is_cached).collect();
        cached.sort_by_cached_key(|&id| (self.last_inside(id), Reverse(id)));
        fields.extend(cached.into_iter().map(|id| Field {
            name: self.cache_name(id),
            role: FieldRole::Cache(id),
            ty: None,
        }));
        let name = self.metadata_name(role);
        Class { role, name, written: self.written_name(role), is_struct: false, fields, methods }
    }

    /// The last function that is nested in `id`, or `id` itself.
    fn last_inside(&self, id: NestedId) -> NestedId {
        let conversion = &self.conversion;
        let later = (id.0 + 1..conversion.functions.len()).map(NestedId);
        later
            .take_while(|&inner| conversion[conversion[inner].scope].function >= Some(id))
            .last()
            .unwrap_or(id)
    }

    fn identify(&self, role: Generated) -> (String, ScopeId) {
        match role {
            Generated::Environment(scope) => (self.class_name(scope), scope),
            Generated::Singleton => (self.singleton_name(), ScopeId(0)),
        }
    }

    pub fn metadata_name(&self, role: Generated) -> String {
        let (name, scope) = self.identify(role);
        with_arity(&name, self.type_parameters(scope).len())
    }

    pub fn written_name(&self, role: Generated) -> String {
        let (name, scope) = self.identify(role);
        types::spell(&name, &self.type_parameters(scope))
    }

    fn this_type(&self) -> Option<String> {
        let project = self.resolver.project;
        let ty = project.declaration(project.owner(self.resolver.member.id)?);
        Some(types::spell(&ty.name, &ty.type_parameters))
    }
}
