//! When a closure is put into an object, finds everything else that then holds it.
//!
//! ```csharp
//! var button = new Button();  panel.Add(button);  button.Click += handler;  // `panel` holds it
//! ```
//!
//! The search goes by the order of the nodes and ignores branches. What happens to the object after
//! the store is left to [`Life`], which follows it exactly.

use smallvec::SmallVec;

use crate::transfer::slot_of;
use crate::*;

const MAX_CONTAINERS: usize = 32;
/// How many of the latest uses of a slot are looked at, besides the first few.
const MAX_USES: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Container {
    pub slot: Slot,
    pub shape: Shape,
    pub confidence: Confidence,
}

impl Life<'_> {
    /// `slot` and whatever refers to its object at `at`, given that the object has this shape.
    pub(crate) fn containers(
        &self,
        at: NodeId,
        slot: Slot,
        shape: Shape,
    ) -> SmallVec<[Container; 4]> {
        let mut found: SmallVec<[Container; 4]> = SmallVec::new();
        found.push(Container { slot, shape, confidence: Confidence::Certain });
        let mut next = 0;
        while let Some(&current) = found.get(next).filter(|_| next < MAX_CONTAINERS) {
            next += 1;
            if !matches!(current.slot, Slot::Variable(_) | Slot::Temporary(_)) {
                continue;
            }
            let mut add = |slot, shape, confidence: Confidence| {
                if !found.iter().any(|known| {
                    known.slot == slot && known.confidence >= confidence.min(current.confidence)
                }) {
                    found.push(Container {
                        slot,
                        shape,
                        confidence: confidence.min(current.confidence),
                    });
                }
            };
            let mentions = self.graph.mentions(current.slot);
            let earlier = &mentions[..mentions.partition_point(|&id| id < at)];
            let (first, rest) = earlier.split_at(earlier.len().min(8));
            for &id in first.iter().chain(&rest[rest.len().saturating_sub(MAX_USES)..]) {
                let node = &self.graph[id];
                if node.instruction.defines() == Some(current.slot) {
                    self.origin(node, current.shape, current.shape != shape, &mut add);
                } else {
                    self.earlier_use(node, current, &mut add);
                }
                self.inner_object(node, current, &mut add);
            }
        }
        found
    }

    /// The variables that `slot` is set to further down its loop, and so stands for in the next round.
    pub(crate) fn later_aliases(&self, at: NodeId, slot: Slot) -> impl Iterator<Item = Slot> {
        let (first, last) = self.graph.loop_around(at).unwrap_or((at, at));
        let mentions = self.graph.mentions(slot);
        let in_loop = mentions[mentions.partition_point(|&id| id < first)..].iter().copied();
        let in_loop = in_loop.take_while(move |&id| id <= last).take(MAX_USES);
        let defined = in_loop.filter(move |&id| self.graph[id].instruction.defines() == Some(slot));
        defined.take_while(move |&id| id > at).filter_map(|id| match self.graph[id].instruction {
            Instruction::Copy { from: Some(from @ Slot::Variable(_)), .. } => Some(from),
            _ => None,
        })
    }

    /// Where the object that `node` gives comes from. It is the one stored into, or is around that one.
    fn origin(
        &self,
        node: &Node,
        shape: Shape,
        is_around: bool,
        add: &mut impl FnMut(Slot, Shape, Confidence),
    ) {
        let certain = Confidence::Certain;
        match &node.instruction {
            Instruction::Copy { from: Some(from), .. }
            | Instruction::Await { from: Some(from), .. } => add(*from, shape, certain),
            Instruction::Load { from: Slot::This, .. } if self.callees.is_static(node.site) => {
                add(Slot::World, shape, certain)
            }
            // What goes into `channel.Writer` is in the channel.
            Instruction::Load { from, name: Some(name), .. }
                if *from != Slot::This
                    && shape.outer() == Some(Layer::Item)
                    && Table::bundled().facts_by_name(name).has(Fact::Views) =>
            {
                add(*from, shape, certain)
            }
            Instruction::Load { from, name: Some(name), .. } => {
                add(*from, shape.wrap(Layer::Field(Field::named(name))), certain)
            }
            Instruction::Load { from, .. } | Instruction::Enumerate { from, .. } => {
                add(*from, shape.wrap(Layer::Item), certain)
            }
            // A new list can be full of old objects.
            Instruction::Call { .. } if !is_around && self.callees.returns_fresh(node.site) => {
                // So can a new builder: `menu.Item().OnClick(…)` puts the closure in an item of the menu.
                let is_deep = matches!(shape.inner().outer(), Some(Layer::Field(_) | Layer::Item));
                for Effect { kind, why } in
                    is_deep.then(|| self.callees.owners(node.site, shape)).into_iter().flatten()
                {
                    if let EffectKind::Stored(place, shape) = kind {
                        add(slot_of(node, place).unwrap_or(Slot::World), shape, why.confidence);
                    }
                }
            }
            Instruction::Call { receiver, .. } => {
                // A fluent method returns its receiver; anything else may return what others keep.
                let gives = |shape| {
                    let effects = self.callees.effects(node.site, Role::Receiver, shape);
                    let is_result = |e: &Effect| {
                        e.why.confidence == certain && matches!(e.kind, EffectKind::Result(_))
                    };
                    effects.iter().any(is_result)
                };
                match *receiver {
                    Some(receiver) if gives(shape) => add(receiver, shape, certain),
                    _ => add(Slot::World, shape, Confidence::Likely),
                }
            }
            _ => {}
        }
    }

    /// What `node` has put into the field through which the object holds the closure, as
    /// `new Builder(owner)` and `owner.Begin()` do with `owner`.
    fn inner_object(
        &self,
        node: &Node,
        object: Container,
        add: &mut impl FnMut(Slot, Shape, Confidence),
    ) {
        let (outer, inner) = (object.shape.outer(), object.shape.inner());
        let is_container = matches!(inner.outer(), Some(Layer::Item | Layer::Field(_)));
        if !matches!(outer, Some(Layer::Field(_))) || !is_container {
            return;
        }
        match &node.instruction {
            &Instruction::Store { into, field, value: Some(value), .. }
                if into == object.slot && field.map(Layer::Field) == outer =>
            {
                add(value, inner, Confidence::Certain);
            }
            Instruction::Call { to, receiver, arguments } if *to == object.slot => {
                let given = arguments.iter().copied().zip((0..).map(Role::Argument));
                for (slot, role) in given.chain([(*receiver, Role::Receiver)]) {
                    let Some(slot) = slot.filter(|slot| slot != to) else { continue };
                    for Effect { kind, why } in self.callees.effects(node.site, role, inner) {
                        if let EffectKind::Result(made)
                        | EffectKind::Stored(Place::Role(Role::Receiver), made) = kind
                            && made == object.shape
                        {
                            add(slot, inner, why.confidence);
                        }
                    }
                }
            }
            _ => {}
        }
    }

    /// Where `node` has put the object.
    fn earlier_use(
        &self,
        node: &Node,
        object: Container,
        add: &mut impl FnMut(Slot, Shape, Confidence),
    ) {
        let is_it = |slot: Option<Slot>| slot == Some(object.slot);
        match &node.instruction {
            Instruction::Copy { to, from } if is_it(*from) => {
                add(*to, object.shape, Confidence::Certain)
            }
            Instruction::Store { into, field, value, .. } if is_it(*value) => {
                add(
                    *into,
                    object.shape.wrap(field.map_or(Layer::Item, Layer::Field)),
                    Confidence::Certain,
                );
            }
            Instruction::Call { to, receiver, arguments } => {
                let constructed =
                    (is_it(*receiver) && *to == object.slot).then_some(Role::Receiver);
                let passed =
                    arguments.iter().position(|&a| is_it(a)).map(|at| Role::Argument(at as u32));
                for role in constructed.into_iter().chain(passed) {
                    for Effect { kind, why } in self.callees.effects(node.site, role, object.shape)
                    {
                        if let EffectKind::Stored(place, shape) = kind {
                            add(slot_of(node, place).unwrap_or(Slot::World), shape, why.confidence);
                        }
                    }
                }
            }
            _ => {}
        }
    }
}

impl Graph {
    /// What else holds a closure that the caller puts into the function's result with this shape.
    pub fn owners(&self, callees: &dyn Callees, shape: Shape) -> Effects {
        let life = Life::given(self, callees, Slot::World, shape);
        let mut owners = Effects::new();
        for id in self.ids() {
            let Instruction::Return(value) = self[id].instruction else { continue };
            for Container { slot, shape, confidence } in life.containers(id, value, shape) {
                let kept = life.outliving(slot, shape).map(Effect::from);
                kept.into_iter().for_each(|kept| kept.at_most(confidence).add_to(&mut owners));
            }
        }
        owners
    }

    /// Whether every object that the function returns is its own new one.
    pub fn returns_fresh(&self, callees: &dyn Callees) -> bool {
        let shape = Shape::from(Core::Object);
        let life = Life::given(self, callees, Slot::World, shape);
        self.ids().all(|id| match self[id].instruction {
            Instruction::Return(value) => {
                life.containers(id, value, shape).iter().all(|container| {
                    container.confidence < Confidence::Likely
                        || matches!(container.slot, Slot::Variable(_) | Slot::Temporary(_))
                            && !self.is_shared(container.slot)
                })
            }
            _ => true,
        })
    }
}
