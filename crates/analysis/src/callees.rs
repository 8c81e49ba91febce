//! Tells a flow graph what each of its calls does with a holder.

use caplint_flow::*;
use caplint_semantic::{Binding, Call, Callee, Method, VariableId};
use caplint_syntax::Name;
use caplint_syntax::ast::*;

use crate::Analysis;

/// No more implementations of one virtual method than this are read.
const MAX_IMPLEMENTATIONS: usize = 24;
const MAX_IMPLEMENTATIONS_FOR_OBJECT: usize = 3;

const RECEIVER: Place = Place::Role(Role::Receiver);

impl Callees for Analysis<'_> {
    fn effects(&self, site: Site, role: Role, shape: Shape) -> Effects {
        let id = self
            .expression(site)
            .filter(|&id| matches!(self.tree[id].kind, Expr::Call { .. } | Expr::New { .. }));
        match id.map(|id| (id, self.resolver.call(id))) {
            Some((id, call)) if !self.does(id, Fact::Disposes) => {
                self.call_effects(id, &call, role, shape)
            }
            call => self.disposal_effects(call.as_ref().map(|call| &*call.1), role, shape),
        }
    }

    fn captured(&self, function: u32, slot: Slot, shape: Shape) -> Effects {
        let key = (FunctionId(function), slot, shape);
        if let Some(known) = self.nested.borrow().get(&key) {
            return known.clone();
        }
        self.nested.borrow_mut().insert(key, Effects::new());
        let effects = Life::given(self.graph(key.0), self, slot, shape).summary();
        self.nested.borrow_mut().insert(key, effects.clone());
        effects
    }

    fn getter(&self, site: Site, shape: Shape) -> Option<Effects> {
        self.getter_effects(self.expression(site)?, shape)
    }

    fn setter(&self, site: Site, shape: Shape) -> Effects {
        self.expression(site).and_then(|id| self.setter_effects(id, shape)).unwrap_or_default()
    }

    fn operations(&self, site: Site, reach: Reach) -> Vec<Operation> {
        match self.expression(site) {
            Some(id) => self.call_operations(id, reach),
            None => Operation::of(Fact::Disposes.into(), RECEIVER).collect(),
        }
    }

    fn nested_operations(&self, function: u32) -> Vec<Operation> {
        self.operations_of(FunctionId(function))
    }

    fn blocks(&self, site: Site) -> bool {
        let is_listed = |name| self.facts_by_name(name).has(Fact::Blocks);
        self.expression(site).is_some_and(|id| {
            matches!(&self.tree[id].kind, Expr::Member { name, .. } if is_listed(name))
                && self.does(id, Fact::Blocks)
        })
    }

    fn is_known(&self, site: Site) -> bool {
        self.expression(site).is_none_or(|id| {
            self.is_listed(id) || matches!(self.resolver.call(id).callee, Callee::Method(_))
        })
    }

    fn is_exclusive(&self, lock: &Path) -> bool {
        !matches!(lock.root, Slot::Variable(index) if self.is_throttle(VariableId(index)))
    }

    fn returns_fresh(&self, site: Site) -> bool {
        let Some(call) = self.expression(site).map(|id| self.resolver.call(id)) else {
            return false;
        };
        match &call.callee {
            Callee::Method(method) => {
                let bodies = self.resolver.implementations(method, &call.receiver);
                bodies.first().is_some_and(|&first| self.session.returns_fresh(first))
            }
            _ => {
                self.library_behaviour(&call) == Some(Behaviour::Collects)
                    || call.name.ends_with("Builder")
                    || self.expression(site).is_some_and(|id| self.compiled_returns_fresh(id))
            }
        }
    }

    fn owners(&self, site: Site, shape: Shape) -> Effects {
        let call = self.expression(site).map(|id| self.resolver.call(id));
        let Some(Call { callee: Callee::Method(method), receiver, .. }) = call.as_deref() else {
            return Effects::new();
        };
        let first = self.resolver.implementations(method, receiver).into_iter().next();
        let mut owners = first.map(|body| self.session.owners(body, shape)).unwrap_or_default();
        owners.iter_mut().for_each(|owner| owner.move_store(|place| caller_place(method, place)));
        owners
    }

    fn is_self_raising(&self, site: Site) -> Option<Confidence> {
        let Expr::Assign { target, .. } = self.tree[self.expression(site)?].kind else {
            return None;
        };
        let Expr::Member { target, name, .. } = &self.tree[target].kind else { return None };
        let ty = self
            .resolver
            .type_of(*target)
            .filter(|ty| self.resolver.data_member(ty, name).is_none())?;
        let is_active = self.has_trait(&ty, Trait::SelfRaising);
        Some(if is_active { Confidence::Certain } else { Confidence::Likely })
    }

    fn is_static(&self, site: Site) -> bool {
        let Some(mut id) = self.expression(site) else { return false };
        if let Expr::Assign { target, .. } = self.tree[id].kind {
            id = target;
        }
        let Expr::Name(name, _) = &self.tree[id].kind else { return false };
        let member = self.resolver.named_member(name);
        member.is_none_or(|(member, _)| self.resolver.project.member(member).is_static)
    }

    fn describe(&self, site: Site) -> Name {
        self.quote(site)
    }

    fn may_step(&self) -> bool {
        self.steps.set(self.steps.get() + 1);
        !self.is_exhausted()
    }

    fn threshold(&self) -> Confidence {
        self.session.threshold
    }
}

impl Analysis<'_> {
    fn call_effects(&self, id: ExprId, call: &Call, role: Role, shape: Shape) -> Effects {
        let evidence = self.evidence(id, call, role);
        let behave = |behaviour| self.behave(id, call, behaviour, role, shape);
        if let Some(behaviour) = self.declared_behaviour(call, role) {
            return behave(behaviour);
        }
        let is_handler = shape.is(Core::Handle)
            || shape.is_callable() && self.lambda_argument(id, role).is_none();
        if evidence.suggests_releasing() && role != Role::Receiver && is_handler {
            return behave(Behaviour::Releases);
        }
        // The holder tells the receiver's type where inference cannot.
        let own_type = match shape {
            _ if role != Role::Receiver || call.receiver.ty().is_some() => "",
            _ if shape.is_callable() => "Action",
            _ if shape.is(Core::Thread) => "Thread",
            _ if shape.is(Core::Task) => "Task",
            _ => "",
        };
        if let Some(behaviour) = Table::bundled().naming(own_type, &call.name).and_then(|e| e.usual)
        {
            return behave(behaviour);
        }
        let compiled = || self.compiled_effects(id, call, role, shape);
        let from_source = match (&call.callee, role) {
            (Callee::Delegate | Callee::LocalFunction(_), Role::Receiver) => {
                return self.invoked(id, call, shape);
            }
            (Callee::Delegate | Callee::LocalFunction(_), Role::Argument(index)) => {
                self.called_function(id).map(|function| self.nested_call(function, index, shape))
            }
            (Callee::Method(method), _) => self.source_effects(call, method, role, shape),
            (Callee::Namesakes(methods), _)
                if self.library_behaviour(call).is_none() && !shape.is_object() =>
            {
                compiled().or_else(|| self.namesake_effects(call, methods, role, shape))
            }
            _ if evidence.is_constructor
                && call.receiver.ty().is_some_and(|ty| self.resolver.is_delegate(ty)) =>
            {
                return behave(Behaviour::Passes);
            }
            _ => compiled(),
        };
        from_source.or_else(|| self.library_effects(id, call, role, shape)).unwrap_or_else(|| {
            let mut guess = evidence.effects(role, shape);
            // The table would say so if a method of a type that it describes kept its object.
            let is_described = call.library_types.iter().any(|ty| Table::bundled().has_type(ty));
            guess.retain(|e| e.why.doubt.is_none() || role != Role::Receiver || !is_described);
            guess
        })
    }

    pub(crate) fn arguments(&self, id: ExprId) -> &[Argument] {
        match &self.tree[id].kind {
            Expr::Call { arguments, .. } | Expr::New { arguments, .. } => arguments,
            _ => &[],
        }
    }

    pub(crate) fn lambda_argument(&self, id: ExprId, role: Role) -> Option<FunctionId> {
        let Role::Argument(index) = role else { return None };
        let value = self.arguments(id)[index as usize].value;
        if let Expr::Lambda(function) = self.tree[value].kind { Some(function) } else { None }
    }

    /// A delegate is invoked: the holder itself, or the one in the field that the call names.
    fn invoked(&self, id: ExprId, call: &Call, shape: Shape) -> Effects {
        let Expr::Call { callee, .. } = self.tree[id].kind else { return Effects::new() };
        let names_field = !call.name.is_empty() && self.bindings.binding(callee).is_none();
        let delegate = match shape.outer() {
            Some(Layer::Field(field)) if names_field && field.matches(&call.name) => shape.inner(),
            _ if names_field && !shape.is_callable() => return Effects::new(),
            _ => shape,
        };
        Behaviour::Runs.effects(Role::Argument(0), delegate, &|_| None)
    }

    /// The function that an expression stands for: a lambda, a local function, or a variable that
    /// is given a lambda once.
    pub fn function_of(&self, id: ExprId) -> Option<FunctionId> {
        let value = match self.bindings.binding(id) {
            Some(Binding::Function(function)) => return Some(function),
            Some(Binding::Variable(variable)) => {
                let mut uses = self.bindings[variable].uses.iter();
                let is_fixed = uses.all(|mention| {
                    crate::accesses::access(self.resolver.member, mention.expression).0.is_read()
                });
                self.bindings[variable].value.filter(|_| is_fixed)?
            }
            None => id,
        };
        if let Expr::Lambda(function) = self.tree[value].kind { Some(function) } else { None }
    }

    pub(crate) fn called_function(&self, id: ExprId) -> Option<FunctionId> {
        if let Expr::Call { callee, .. } = self.tree[id].kind {
            self.function_of(callee)
        } else {
            None
        }
    }

    fn nested_call(&self, function: FunctionId, index: u32, shape: Shape) -> Effects {
        let mut effects = self.captured(function.0, Slot::Argument(index), shape);
        let outward = |place| if place == RECEIVER { Place::Captured(Slot::This) } else { place };
        effects.iter_mut().for_each(|effect| effect.move_store(outward));
        effects
    }

    /// What the functions among a call's arguments do with an element.
    pub(crate) fn callback(&self, id: ExprId, element: Shape) -> Option<Effects> {
        let arguments = self.arguments(id).iter();
        let mut functions =
            arguments.filter_map(|argument| self.function_of(argument.value)).peekable();
        functions.peek()?;
        // The first parameter of these is the total so far, or an element of the other sequence.
        let count = if matches!(self.name_of(id), Some("Aggregate" | "Zip")) { 2 } else { 1 };
        let effects = functions.flat_map(|function| {
            (0..count).flat_map(move |index| self.nested_call(function, index, element))
        });
        Some(effects.filter(|effect| effect.kind != EffectKind::Empties).collect())
    }

    pub(crate) fn source_effects(
        &self,
        call: &Call,
        method: &Method,
        role: Role,
        mut shape: Shape,
    ) -> Option<Effects> {
        let project = self.resolver.project;
        let signature = project.signature(method.member);
        let slot = callee_slot(method, role);
        match slot {
            Slot::Argument(index)
                if signature.parameters[index as usize].is_params
                    && shape.outer() != Some(Layer::Item) =>
            {
                shape = shape.wrap(Layer::Item);
            }
            Slot::This if project.member(method.member).is_static => return Some(Effects::new()),
            _ => {}
        }
        let bodies = self.resolver.implementations(method, &call.receiver);
        let most =
            if shape.is_object() { MAX_IMPLEMENTATIONS_FOR_OBJECT } else { MAX_IMPLEMENTATIONS };
        let constants = (call.constants.iter())
            .fold(Known::default(), |known, &(position, value)| {
                known.with(method.parameters[position], Some(value))
            });
        let summaries = bodies.iter().take(most);
        let summaries: Vec<_> = summaries
            .filter_map(|&body| self.session.summary_given(body, slot, shape, constants))
            .collect();
        summaries.first()?;
        // That one implementation runs it does not mean that it has had its turn with another.
        let runs = |effect: &Effect| matches!(effect.kind, EffectKind::Runs(_));
        let keeps = |effect: &Effect| matches!(effect.kind, EffectKind::Stored(..));
        let only_keeps = |effects: &Effects| effects.iter().any(keeps) && !effects.iter().any(runs);
        let is_deferred = shape.is_callable() && summaries.iter().any(only_keeps);
        let mut effects = Effects::new();
        for mut effect in summaries.into_iter().flatten().filter(|e| !(is_deferred && runs(e))) {
            effect.move_store(|place| caller_place(method, place));
            effect.add_to(&mut effects);
        }
        let result = signature.ty.as_ref().map_or(call.name.as_str(), |ty| ty.name.as_str());
        let is_signal = |effect: &Effect| effect.kind == EffectKind::Result(Core::Signal.into());
        let may_signal = effects.iter().any(is_signal);
        effects.retain(|effect| !is_signal(effect) || shape.is_receipt());
        let receipt = Evidence::of_name(&call.name).receipt(role, result, &effects);
        effects.extend(receipt.filter(|receipt| may_signal || !is_signal(receipt)));
        Some(effects)
    }

    /// What all the methods that the call may mean agree on is likely, and the rest only possible.
    fn namesake_effects(
        &self,
        call: &Call,
        methods: &[Method],
        role: Role,
        shape: Shape,
    ) -> Option<Effects> {
        let nearest =
            methods.iter().filter_map(|method| self.source_effects(call, method, role, shape));
        let summaries: Vec<Effects> = nearest.take(8).collect();
        let holds = |effect: &Effect| {
            effect.why.confidence > Confidence::Possible
                && matches!(
                    effect.kind,
                    EffectKind::Stored(..) | EffectKind::Starts | EffectKind::Result(_)
                )
        };
        let agreed = summaries.iter().all(|effects| effects.iter().any(holds));
        let confidence = if agreed { Confidence::Likely } else { Confidence::Possible };
        let mut effects = Effects::new();
        for effect in summaries.iter().flatten().cloned() {
            let most = if holds(&effect) { confidence } else { Confidence::Likely };
            effect.at_most(most).add_to(&mut effects);
        }
        (!summaries.is_empty()).then_some(effects)
    }
}

pub(crate) fn callee_slot(method: &Method, role: Role) -> Slot {
    match role {
        Role::Receiver if method.as_extension => Slot::Argument(0),
        Role::Receiver => Slot::This,
        Role::Argument(index) => Slot::Argument(method.parameters[index as usize] as u32),
    }
}

/// From the callee's parameters to the call's arguments.
pub(crate) fn caller_place(method: &Method, place: Place) -> Place {
    match place {
        Place::Role(Role::Argument(0)) if method.as_extension => RECEIVER,
        Place::Role(Role::Argument(index)) => {
            let position =
                method.parameters.iter().position(|&parameter| parameter == index as usize);
            position.map_or(Place::World, |position| Place::Role(Role::Argument(position as u32)))
        }
        other => other,
    }
}
