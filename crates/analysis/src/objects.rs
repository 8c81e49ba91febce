//! What a call does to objects: it signals them, waits for them, locks, changes or disposes them.

use caplint_flow::*;
use caplint_semantic::{Call, Callee, Receiver, Ty, VariableId};
use caplint_syntax::Name;
use caplint_syntax::ast::*;

use crate::Analysis;
use crate::callees::caller_place;

/// The operations of no more implementations of one virtual method than this are read.
const MAX_IMPLEMENTATIONS: usize = 3;

impl Analysis<'_> {
    fn tables(&self) -> [&Table; 2] {
        [self.session.table, Table::bundled()]
    }

    /// Whether a type of this name has the trait.
    pub fn is(&self, ty: &str, wanted: Trait) -> bool {
        self.tables().iter().any(|table| table.is(ty, wanted))
    }

    /// Whether the type or a base of it has the trait. The project's own `List` is not the library's.
    pub(crate) fn has_trait(&self, ty: &Ty, wanted: Trait) -> bool {
        self.session.table.is(&ty.name, wanted)
            || self.resolver.library_types(ty).iter().any(|base| self.is(base, wanted))
    }

    /// Whether the member is a test. A team's own marks are named after those of its framework: `[SkippableFact]`.
    pub fn is_test(&self) -> bool {
        let marks = &self.resolver.project.signature(self.resolver.member.id).attributes;
        marks.iter().any(|mark| {
            let words = mark.name.char_indices().filter(|(_, first)| first.is_uppercase());
            words.into_iter().any(|(at, _)| self.is(&mark.name[at..], Trait::Test))
        })
    }

    /// What any member of this name may do. It takes no search for a type.
    pub fn facts_by_name(&self, name: &str) -> Facts {
        self.session.table.facts_by_name(name).and(Table::bundled().facts_by_name(name))
    }

    /// Whether the tables, or failing those its name, say this of the call or the property at `id`.
    pub fn does(&self, id: ExprId, fact: Fact) -> bool {
        self.facts(id, fact.into()).has(fact)
    }

    /// Empty unless one of the facts is `wanted`.
    fn facts(&self, id: ExprId, wanted: Facts) -> Facts {
        let name = match &self.tree[id].kind {
            Expr::New { ty, .. } => ty.as_ref().map(|ty| ty.name.as_str()),
            _ => self.name_of(id),
        };
        let Some(name) = name else { return Facts::default() };
        let guess = Evidence::of_name(name).facts();
        let by_name = self.facts_by_name(name).and(guess);
        if !by_name.intersects(wanted) {
            return Facts::default();
        }
        let call = self.resolver.call(id);
        let receiver = match self.tree[id].kind {
            Expr::Member { target, .. } => self.resolver.type_of(target),
            _ => call.receiver.ty().cloned(),
        };
        let project = self.resolver.project;
        let method = if let Callee::Method(method) = &call.callee { Some(method) } else { None };
        let owner = method.and_then(|method| project.owner(method.member));
        let bases = receiver.as_ref().map(|ty| self.resolver.library_types(ty));
        let bases = bases.as_ref().unwrap_or(&call.library_types);
        let own =
            receiver.iter().map(|ty| &ty.name).chain(owner.map(|id| &project.declaration(id).name));
        let listed = |table: &Table, types: &mut dyn Iterator<Item = &Name>| {
            types.fold(table.facts_of_any_type(name), |facts, ty| facts.and(table.facts(ty, name)))
        };
        let declared = listed(self.session.table, &mut own.chain(bases));
        let is_described = bases.iter().any(|ty| Table::bundled().has_type(ty));
        match call.callee {
            _ if !declared.is_empty() => declared,
            // A lock that queues its callers by itself shows in no summary, but does in its name.
            Callee::Method(_) | Callee::LocalFunction(_) => Table::bundled()
                .facts_of_any_type(name)
                .and(Evidence::of_name(name).facts_despite_code()),
            _ if is_described => listed(Table::bundled(), &mut bases.iter()),
            _ => by_name,
        }
    }

    pub(crate) fn call_operations(&self, id: ExprId, reach: Reach) -> Vec<Operation> {
        let facts = self.facts(id, Operation::FACTS.into_iter().chain([Fact::Polls]).collect());
        if facts.is_empty() && reach == Reach::Table {
            return Vec::new();
        }
        let call = self.resolver.call(id);
        let arguments = self.arguments(id);
        let object = match call.receiver {
            Receiver::Static(_) | Receiver::Implicit if !arguments.is_empty() => Role::Argument(0),
            _ => Role::Receiver,
        };
        let mut operations: Vec<_> = Operation::of(facts, Place::Role(object)).collect();
        // `SpinWait.SpinUntil(() => done)`
        for test in arguments.iter().filter(|_| facts.has(Fact::Polls)) {
            let captures = self.function_of(test.value).map(|test| self.bindings.captures(test));
            operations.extend(captures.into_iter().flatten().map(|capture| Operation {
                act: Act::Poll,
                place: Place::Captured(Slot::Variable(capture.variable.0)),
                fields: Fields::new(),
            }));
        }
        if facts.has(Fact::Polls) {
            operations.extend(Operation::of(Fact::Sleeps.into(), Place::World));
        }
        if reach == Reach::Code {
            operations.extend(self.operations_in_code(id, &call));
        }
        operations
    }

    fn operations_in_code(&self, id: ExprId, call: &Call) -> Vec<Operation> {
        let Callee::Method(method) = &call.callee else {
            return self.called_function(id).map(|f| self.operations_of(f)).unwrap_or_default();
        };
        let bodies = self.resolver.implementations(method, &call.receiver);
        let all = bodies.into_iter().take(MAX_IMPLEMENTATIONS);
        all.flat_map(|body| self.session.operations(body).to_vec())
            .map(|operation| Operation {
                place: caller_place(method, operation.place),
                ..operation
            })
            .collect()
    }

    /// The summary of a nested function, whose `this` is that of the function around it.
    pub(crate) fn operations_of(&self, function: FunctionId) -> Vec<Operation> {
        if let Some(known) = self.operations.borrow().get(&function) {
            return known.clone();
        }
        self.operations.borrow_mut().insert(function, Vec::new());
        let mut operations = self.graph(function).operations(self);
        for operation in operations.iter_mut().filter(|o| o.place == Place::Role(Role::Receiver)) {
            operation.place = Place::Captured(Slot::This);
        }
        self.operations.borrow_mut().insert(function, operations.clone());
        operations
    }

    /// The locks that a function takes, by itself or in what it calls.
    pub fn locks(&self, function: FunctionId) -> Locks {
        Locks::of(self.graph(function), self, Reach::Code)
    }

    /// Whether the variable is made by `new SemaphoreSlim(n)` with an `n` other than 1.
    pub(crate) fn is_throttle(&self, variable: VariableId) -> bool {
        let Some(value) = self.bindings[variable].value else { return false };
        let is_one = |count: &Argument| {
            matches!(self.tree[count.value].kind, Expr::Literal(Literal::Integer(0 | 1)))
        };
        matches!(&self.tree[value].kind, Expr::New { arguments, .. } if !arguments.first().is_none_or(is_one))
            && self.resolver.type_of(value).is_some_and(|ty| self.has_trait(&ty, Trait::Semaphore))
    }

    /// Whether the function lets time pass at this node: it awaits, sleeps or blocks.
    pub fn pauses(&self, function: FunctionId, node: NodeId, reach: Reach) -> bool {
        let graph = self.graph(function);
        matches!(graph[node].instruction, Instruction::Await { .. })
            || (graph.deeds(node, self, reach).iter())
                .any(|d| matches!(d.act, Act::Wait | Act::Sleep))
    }

    /// Whether the tables tell all that the call at `id` does.
    pub fn is_listed(&self, id: ExprId) -> bool {
        let call = self.resolver.call(id);
        let is_plain = call.receiver.ty().is_some_and(Ty::is_plain);
        let has_facts = |ty: &Name| !Table::bundled().facts(ty, &call.name).is_empty();
        matches!(call.callee, Callee::Library)
            && (is_plain
                || self.has_entry(&call, Role::Receiver)
                || call.library_types.iter().any(has_facts))
    }
}
