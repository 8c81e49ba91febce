//! Lists the closures that a function makes over a variable, ready to be followed.
//!
//! One lambda can give several: its own code, the part after its first `await`, and each inner
//! closure that outlives a run of it.
//!
//! ```csharp
//! items.ForEach(item => actions.Add(() => Use(item, i)));  // only the inner one lives on
//! ```

use std::cell::OnceCell;
use std::rc::Rc;

use caplint_flow::*;
use caplint_semantic::VariableId;
use caplint_syntax::ast::*;

use crate::Analysis;

/// Code that uses a variable, from the moment that `host` makes its delegate.
pub struct Closure {
    pub host: FunctionId,
    /// Where the host makes the delegate, which is that of `function` or of a function around it.
    pub node: NodeId,
    pub function: FunctionId,
    pub part: Part,
    /// An inner closure that each run of the outer one starts on another thread.
    pub is_threaded: bool,
    seed: Effects,
    variable: VariableId,
    signals: OnceCell<Signals>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    AfterAwait,
}

/// What making a function's delegate does for some code in it.
#[derive(Clone)]
pub(crate) struct Leftover {
    function: FunctionId,
    part: Part,
    is_threaded: bool,
    seed: Effects,
}

impl Closure {
    /// Whether it is put into an object or subscribed to an event, on any path.
    pub fn is_stored(&self, analysis: &Analysis) -> bool {
        let mut is_stored = false;
        self.life(analysis).doing(None).search((), |step, ()| {
            is_stored = step
                .holders()
                .any(|(_, _, cause)| matches!(cause.why.hold, Hold::Stored | Hold::Subscribed));
            if is_stored { Next::Stop } else { Next::Continue(()) }
        });
        is_stored
    }

    pub fn life<'a>(&'a self, analysis: &'a Analysis) -> Life<'a> {
        let (graph, variable) = (analysis.graph(self.function), Slot::Variable(self.variable.0));
        let work = Work { graph, variable, signals: &self.signals };
        Life::made(analysis.graph(self.host), analysis, self.node, &self.seed).doing(Some(work))
    }
}

impl Analysis<'_> {
    /// In the order of the code; of nested closures, the outermost first.
    pub fn closures(&self, host: FunctionId, variable: VariableId) -> Vec<Closure> {
        let graph = self.graph(host);
        let mut closures = Vec::new();
        for &node in graph.mentions(Slot::Variable(variable.0)) {
            let Instruction::Closure { function, .. } = graph[node].instruction else { continue };
            for Leftover { function, part, is_threaded, seed } in
                self.leftovers(FunctionId(function), variable).iter().cloned()
            {
                let signals = OnceCell::new();
                closures.push(Closure {
                    host,
                    node,
                    function,
                    part,
                    is_threaded,
                    seed,
                    variable,
                    signals,
                });
            }
        }
        closures
    }

    /// The first mention of a variable in a closure that captures it.
    pub fn first_use(&self, function: FunctionId, variable: VariableId) -> ExprId {
        if let FunctionKind::QueryClause(query) = self.tree[function].kind {
            // The whole query is one closure, to which its first source does not belong.
            let host = self.bindings.enclosing(function);
            let uses = self.bindings[variable]
                .uses
                .iter()
                .filter(|mention| Some(mention.function) != host);
            let inside = uses
                .map(|mention| mention.expression)
                .filter(|&id| query.contains(self.tree[id].span));
            if let Some(first) = inside.min_by_key(|&id| self.tree[id].span) {
                return first;
            }
        }
        let capture =
            self.bindings.captures(function).iter().find(|capture| capture.variable == variable);
        capture.map_or(self.bindings[variable].declaration, |capture| capture.first_use)
    }

    fn leftovers(&self, function: FunctionId, variable: VariableId) -> Rc<[Leftover]> {
        if let Some(known) = self.leftovers.borrow().get(&(function, variable)) {
            return known.clone();
        }
        let own = |part, shape| Leftover {
            function,
            part,
            is_threaded: false,
            seed: [EffectKind::Result(shape).into()].into_iter().collect(),
        };
        let made_by_call = |core| Shape::from(core).wrap(Layer::Factory);
        let is_iterator = self.bindings.is_iterator(function);
        let mut all = vec![own(
            Part::Whole,
            if is_iterator { made_by_call(Core::Query) } else { Core::Delegate.into() },
        )];
        if self.tree[function].is_async
            && !is_iterator
            && self.is_used_after_await(function, variable)
        {
            all.push(own(Part::AfterAwait, made_by_call(Core::Task)));
        }
        // A recursive local function meets this entry, and stops there.
        self.leftovers.borrow_mut().insert((function, variable), all.as_slice().into());
        for inner in self.closures(function, variable) {
            let mut effects = inner.life(self).summary();
            effects.retain(|effect| {
                !matches!(effect.kind, EffectKind::Runs(_) | EffectKind::Finishes)
            });
            let seed = when_called(&effects);
            let is_threaded = inner.is_threaded
                || effects
                    .iter()
                    .any(|e| e.kind == EffectKind::Starts && e.why.hold == Hold::Threaded);
            match all
                .iter_mut()
                .find(|known| (known.function, known.part) == (inner.function, inner.part))
            {
                Some(known) => seed.into_iter().for_each(|effect| effect.add_to(&mut known.seed)),
                None if seed.is_empty() => {}
                None => all.push(Leftover {
                    function: inner.function,
                    part: inner.part,
                    is_threaded,
                    seed,
                }),
            }
        }
        let all: Rc<[Leftover]> = all.into();
        self.leftovers.borrow_mut().insert((function, variable), all.clone());
        all
    }

    fn is_used_after_await(&self, function: FunctionId, variable: VariableId) -> bool {
        let graph = self.graph(function);
        let mentions = graph.mentions(Slot::Variable(variable.0));
        // The marks of a call's arguments come before it, so `await Send(i)` reads `i` in time.
        let is_use = |id| {
            mentions.binary_search(&id).is_ok()
                && matches!(
                    graph[id].instruction,
                    Instruction::Access(..) | Instruction::Closure { .. }
                )
        };
        let is_await = |id: NodeId| matches!(graph[id].instruction, Instruction::Await { .. });
        graph.ids().filter(|&id| is_await(id)).any(|id| graph.reaches(id, is_use, is_await))
    }
}
