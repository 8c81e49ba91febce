//! The summaries of the project's methods, as the check of one file asks for them.

use std::cell::Cell;
use std::sync::Arc;

use caplint_flow::*;
use caplint_semantic::{Library, MemberId, Resolver, TypeCache};
use caplint_syntax::ast::{Body, FunctionKind};
use caplint_syntax::outline::MemberKind;

use crate::memo::{Cuts, Memo, Shared};
use crate::{Analysis, Bodies, Change};

/// A chain of helpers is followed this far. What lies beyond is an unknown callee.
const MAX_DEPTH: u32 = 2000;
/// An object that holds a closure in a field goes nearly everywhere, so it is followed less far. So
/// are signals and locks, which any callee may have.
const MAX_OBJECT_DEPTH: u32 = 3;

/// A member, a holder that it is given, its constant arguments, and the depth within objects at which it is called.
type Question = (MemberId, Slot, Shape, Known, u32);

/// What the sessions over one [`Bodies`] share. They must have the same table and threshold.
#[derive(Default)]
pub(crate) struct Answers {
    summaries: Shared<Question, Option<Effects>>,
    operations: Shared<(MemberId, u32), Arc<[Operation]>>,
    owners: Shared<(MemberId, Shape, u32), Effects>,
    fresh: Shared<MemberId, bool>,
    written: Shared<(MemberId, usize), Change>,
}

pub struct Session<'a> {
    pub bodies: &'a Bodies<'a>,
    /// The team's own table, which comes before everything else.
    pub(crate) table: &'a Table,
    pub(crate) threshold: Confidence,
    summaries: Memo<'a, Question, Option<Effects>>,
    operations: Memo<'a, (MemberId, u32), Arc<[Operation]>>,
    owners: Memo<'a, (MemberId, Shape, u32), Effects>,
    fresh: Memo<'a, MemberId, bool>,
    written: Memo<'a, (MemberId, usize), Change>,
    cuts: Cuts,
    depth: Cell<u32>,
    object_depth: Cell<u32>,
    pub(crate) types: TypeCache,
    pub(crate) compiled: crate::compiled::Compiled,
}

impl<'a> Session<'a> {
    pub fn new(bodies: &'a Bodies<'a>, table: &'a Table, threshold: Confidence) -> Self {
        Self {
            bodies,
            table,
            threshold,
            summaries: Memo::new(&bodies.answers.summaries),
            operations: Memo::new(&bodies.answers.operations),
            owners: Memo::new(&bodies.answers.owners),
            fresh: Memo::new(&bodies.answers.fresh),
            written: Memo::new(&bodies.answers.written),
            cuts: Cuts::default(),
            depth: Cell::new(0),
            object_depth: Cell::new(0),
            types: TypeCache::default(),
            compiled: Default::default(),
        }
    }

    /// Asks a question about a callee's body, unless it has none or is too far down.
    fn inside<T>(
        &self,
        id: MemberId,
        object_depth: u32,
        ask: impl FnOnce(&Analysis) -> Option<T>,
    ) -> Option<T> {
        let depth = self.depth.get();
        if depth >= MAX_DEPTH {
            self.cuts.note();
            return None;
        }
        let body = self.bodies.callee(id)?;
        self.depth.set(depth + 1);
        let outer = self.object_depth.replace(object_depth);
        let callee = Analysis::new(self, &body);
        let answer = ask(&callee).filter(|_| !callee.is_exhausted());
        self.depth.set(depth);
        self.object_depth.set(outer);
        answer
    }

    /// What a method does with a holder in its receiver or an argument. `None` if that is unknown.
    pub(crate) fn summary(&self, id: MemberId, slot: Slot, shape: Shape) -> Option<Effects> {
        self.summary_given(id, slot, shape, Known::default())
    }

    /// As [`Self::summary`], for a call with these constant arguments.
    pub(crate) fn summary_given(
        &self,
        id: MemberId,
        slot: Slot,
        shape: Shape,
        constants: Known,
    ) -> Option<Effects> {
        let is_object = slot == Slot::This || shape.is_object();
        let depth = self.object_depth.get() + u32::from(is_object);
        let may_run = || {
            let run = Effect::from(EffectKind::Runs(Manner::Plain)).at_most(Confidence::Likely);
            (!shape.is_receipt()).then_some(run)
        };
        // A delegate is `this` where a conversion or an operator has made an object of it.
        if slot == Slot::This && shape.is_callable() {
            return Some(may_run().into_iter().collect());
        }
        if depth > MAX_OBJECT_DEPTH {
            let lost = may_run().map(|_| Effect::lost(shape, Doubt::TooDeep));
            return Some(may_run().into_iter().chain(lost).collect());
        }
        let summarise = |callee: &Analysis| {
            let (function, given) = callee.entry(slot)?;
            let graph = callee.graph(function);
            // `=> throw new NotImplementedException();` stands for code that is elsewhere.
            graph.after(NodeId(0), |_| false).find(|&id| {
                matches!(graph[id].instruction, Instruction::Exit)
                    || graph.loop_around(id).is_some()
            })?;
            let mut effects =
                Life::given(graph, callee, given, shape).with_arguments(constants).summary();
            effects.extend(Self::kept_by_primary_constructor(&callee.resolver, slot, shape));
            let runs = |effect: &Effect| matches!(effect.kind, EffectKind::Runs(_));
            // Which field took the items of `new Steps { first, second }` is not known.
            if slot == Slot::This && shape.outer() == Some(Layer::Item) && !effects.iter().any(runs)
            {
                effects.extend(may_run());
            }
            Some(effects)
        };
        self.summaries.get(
            &self.cuts,
            (id, slot, shape, constants, depth),
            Some(Effects::new()),
            || self.inside(id, depth, summarise),
        )
    }

    /// A parameter of a primary constructor becomes a field if a member uses it, or in a record.
    fn kept_by_primary_constructor(
        resolver: &Resolver,
        slot: Slot,
        shape: Shape,
    ) -> Option<Effect> {
        let (project, id) = (resolver.project, resolver.member.id);
        let (Slot::Argument(index), MemberKind::PrimaryConstructor) =
            (slot, project.member(id).kind)
        else {
            return None;
        };
        let name = &project.signature(id).parameters.get(index as usize)?.name;
        let owner = project.owner(id)?;
        let stored = EffectKind::Stored(
            Place::Role(Role::Receiver),
            shape.wrap(Layer::Field(Field::named(name))),
        );
        (project.declaration(owner).is_record || resolver.is_kept_in_field(name))
            .then(|| stored.because(Hold::Stored))
    }

    /// Whether the getter (for `this`) or the setter (for an argument) has a body, as that of an
    /// automatic property has not.
    pub(crate) fn has_accessor_code(&self, id: MemberId, slot: Slot) -> bool {
        self.bodies.callee(id).is_some_and(|body| {
            let tree = &body.member.tree;
            tree.roots.iter().map(|&root| &tree[root]).any(|function| {
                function.kind == FunctionKind::Accessor
                    && (function.name == "get") == (slot == Slot::This)
                    && !matches!(function.body, Body::None)
            })
        })
    }

    /// What a method does to the objects that its caller can name.
    pub(crate) fn operations(&self, id: MemberId) -> Arc<[Operation]> {
        let depth = self.object_depth.get() + 1;
        let ask = |callee: &Analysis| Some(callee.graph(callee.root()?).operations(callee).into());
        match depth > MAX_OBJECT_DEPTH {
            true => Arc::default(),
            false => self.operations.get(&self.cuts, (id, depth), Arc::default(), || {
                self.inside(id, depth, ask).unwrap_or_default()
            }),
        }
    }

    /// What else holds a closure that is put into a method's result with this shape.
    pub(crate) fn owners(&self, id: MemberId, shape: Shape) -> Effects {
        let depth = self.object_depth.get() + 1;
        let ask = |callee: &Analysis| Some(callee.graph(callee.root()?).owners(callee, shape));
        let find = || (depth <= MAX_OBJECT_DEPTH).then(|| self.inside(id, depth, ask)).flatten();
        let lost = || [Effect::lost(shape, Doubt::TooDeep)].into_iter().collect();
        self.owners
            .get(&self.cuts, (id, shape, depth), Effects::new(), || find().unwrap_or_else(lost))
    }

    pub(crate) fn returns_fresh(&self, id: MemberId) -> bool {
        let ask = |callee: &Analysis| Some(callee.graph(callee.root()?).returns_fresh(callee));
        self.fresh.get(&self.cuts, id, true, || self.inside(id, 0, ask) == Some(true))
    }

    /// Whether a method runs the query in this parameter, and then runs it again.
    pub(crate) fn runs_twice(&self, id: MemberId, slot: Slot) -> bool {
        let twice = self.inside(id, 0, |callee| {
            let mut twice = false;
            let life = Life::given(callee.graph(callee.root()?), callee, slot, Core::Query.into());
            life.search(false, |step, has_run| {
                let runs = callee.runs_in_full(step);
                twice |= runs && has_run;
                if twice { Next::Stop } else { Next::Continue(has_run || runs) }
            });
            Some(twice)
        });
        twice == Some(true)
    }

    /// What a method does to the `ref` parameter with this index.
    pub(crate) fn change_of_parameter(&self, id: MemberId, index: usize) -> Change {
        let ask = |callee: &Analysis| callee.change_of_parameter(callee.root()?, index);
        self.written.get(&self.cuts, (id, index), Change::None, || {
            self.inside(id, 0, ask).unwrap_or(Change::Update)
        })
    }
}

impl Library for Session<'_> {
    fn has_type(&self, name: &str) -> bool {
        Table::bundled().has_type(name) || self.table.has_type(name)
    }

    fn has_method(&self, ty: &str, name: &str) -> bool {
        Table::bundled().of_type(ty, name).is_some()
    }

    fn has_common_method(&self, name: &str) -> bool {
        Table::bundled().of_any_type(name).is_some()
    }

    fn is_collection(&self, ty: &str) -> bool {
        Table::bundled().of_type(ty, "new").and_then(|entry| entry.usual)
            == Some(Behaviour::StoresAll)
    }

    fn is_unsynchronised(&self, ty: &str) -> bool {
        Table::bundled().is(ty, Trait::Unsynchronised)
    }
}
