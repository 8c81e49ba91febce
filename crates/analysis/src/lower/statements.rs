//! Statements and jumps.

use caplint_flow::*;
use caplint_syntax::ast::*;

use super::{Builder, Edges, Frame, Origin, slot};

/// Past this size, a jump no longer gets its own copy of each `finally` that it passes.
const MAX_NODES_FOR_COPIES: usize = 200_000;

impl<'a> Builder<'a> {
    pub(super) fn statement(&mut self, id: StatementId) {
        let cleans_up = |frame: &Frame| matches!(frame, Frame::Using { .. } | Frame::Finally(_));
        if matches!(self.tree[id].kind, Stmt::Return(_) | Stmt::Break(_) | Stmt::Continue(_))
            && self.frames.iter().any(cleans_up)
        {
            self.site = Origin::StartOf(id).into();
            self.emit(Instruction::Leave);
        }
        match &self.tree[id].kind {
            Stmt::Block(statements) => {
                self.declare_for_goto_loop(statements);
                self.scope(|this| statements.iter().for_each(|&s| this.in_block(s, id)))
            }
            Stmt::Expression(value) => _ = self.value(*value),
            Stmt::Local { variables, .. } => {
                variables.iter().for_each(|&(name, value)| self.local(name, value))
            }
            Stmt::If { condition, then, otherwise } => {
                let no = self.branch(*condition);
                self.statement(*then);
                let done = std::mem::replace(&mut self.open, no);
                otherwise.iter().for_each(|&otherwise| self.statement(otherwise));
                self.open.extend(done);
            }
            Stmt::While { condition, body } => {
                let head = self.emit(Instruction::Nothing);
                let no = self.branch(*condition);
                let breaks = self.loop_body(*body);
                self.repeat(head, no, breaks);
                self.polled(*condition);
            }
            Stmt::Do { body, condition } => {
                let head = self.emit(Instruction::Nothing);
                let breaks = self.loop_body(*body);
                let no = self.branch(*condition);
                self.repeat(head, no, breaks);
                self.polled(*condition);
            }
            Stmt::For { init, condition, update, body } => {
                init.iter().for_each(|&statement| self.statement(statement));
                let head = self.emit(Instruction::Nothing);
                let breaks = self.loop_body(*body);
                update.iter().for_each(|&value| _ = self.value(value));
                let no = condition.map(|condition| self.branch(condition)).unwrap_or_default();
                self.repeat(head, no, breaks);
            }
            &Stmt::Foreach { target, source, body, is_await } => {
                self.foreach(target, source, body, is_await)
            }
            Stmt::Switch { value, sections } => self.switch(*value, sections),
            Stmt::Try { body, catches, finally } => self.scope(|this| {
                this.frames.extend(finally.map(Frame::Finally));
                this.try_catch(*body, catches);
            }),
            &Stmt::Using { resource, body, .. } => self.scope(|this| {
                this.using(resource, id);
                this.statement(body);
            }),
            Stmt::Fixed { declaration, body } => {
                [*declaration, *body].into_iter().for_each(|s| self.statement(s))
            }
            Stmt::Lock { value, body } => self.scope(|this| {
                let gate = this.value(*value).unwrap_or(Slot::World);
                this.at(*value).emit(Instruction::Operate(Act::Acquire, gate));
                this.frames.push(Frame::Lock(gate));
                this.statement(*body);
            }),
            Stmt::Return(value) => self.returns(*value),
            Stmt::YieldBreak => self.returns(None),
            Stmt::Throw(value) => self.throw(*value),
            &Stmt::Yield(value) => {
                let from = self.value(value);
                let (to, is_coroutine) = (self.temporary(), self.is_coroutine);
                self.at(value).emit(if is_coroutine {
                    Instruction::Await { to, from }
                } else {
                    Instruction::Yield(from)
                });
            }
            Stmt::Break(label) => self.jump(label.as_deref(), |frame| match frame {
                Frame::Loop { breaks, .. } | Frame::Switch { breaks, .. } => Some(breaks),
                _ => None,
            }),
            Stmt::Continue(label) => self.jump(label.as_deref(), |frame| {
                if let Frame::Loop { continues, .. } = frame { Some(continues) } else { None }
            }),
            Stmt::GotoCase(label) => self.goto_case(*label),
            Stmt::Goto(label) => {
                let edges = self.take();
                self.gotos.push((label, edges));
            }
            Stmt::Labeled(label, statement) => {
                let target = self.emit(Instruction::Nothing);
                self.labels.insert(label, (target, self.frames.len()));
                self.statement(*statement);
            }
            Stmt::Function(_) | Stmt::Empty => {}
        }
    }

    fn in_block(&mut self, id: StatementId, block: StatementId) {
        match self.tree[id].kind {
            Stmt::Local { kind: LocalKind::Using | LocalKind::AwaitUsing, .. } => {
                self.using(id, block)
            }
            _ => self.statement(id),
        }
    }

    fn local(&mut self, name: ExprId, value: Option<ExprId>) {
        let from = value.and_then(|value| self.value(value));
        match self.bindings.variable(name).map(slot).filter(|_| self.declared_early.contains(&name))
        {
            Some(to) if value.is_some() => {
                self.at(name).mark(to, Access::Write);
                self.emit(Instruction::Copy { to, from });
            }
            Some(_) => {}
            None => self.assign(name, from, name),
        }
    }

    /// A variable is made when its block is entered, so a `goto` within the block that passes the
    /// declaration again overwrites it: `again: var n = Next(); Keep(() => n); goto again;`
    fn declare_for_goto_loop(&mut self, statements: &[StatementId]) {
        let tree = self.tree;
        let is_labelled = |&id: &StatementId| matches!(tree[id].kind, Stmt::Labeled(..));
        for &(mut id) in statements.iter().skip_while(|id| !is_labelled(id)) {
            while let Stmt::Labeled(_, inner) = self.tree[id].kind {
                id = inner;
            }
            if let Stmt::Local { variables, .. } = &self.tree[id].kind {
                for &(name, _) in variables {
                    self.assign(name, None, name);
                    self.declared_early.insert(name);
                }
            }
        }
    }

    /// Takes the resources of a `using`, to be disposed where `end` ends.
    fn using(&mut self, resource: StatementId, end: StatementId) {
        let own = |this: &mut Self, resource: Option<Slot>| {
            this.frames.extend(resource.map(|resource| Frame::Using { resource, end }));
        };
        match &self.tree[resource].kind {
            Stmt::Local { variables, .. } => {
                for &(name, value) in variables {
                    self.local(name, value);
                    own(self, self.bindings.variable(name).map(slot));
                }
            }
            &Stmt::Expression(value) => {
                let resource = self.value(value);
                own(self, resource);
            }
            _ => {}
        }
    }

    /// Runs `inside`, and then what it left to be done on the way out.
    fn scope(&mut self, inside: impl FnOnce(&mut Self)) {
        let depth = self.frames.len();
        inside(self);
        self.leave(depth);
        self.frames.truncate(depth);
    }

    /// Emits the `finally` blocks and disposals of the frames from `depth` up, innermost first.
    fn leave(&mut self, depth: usize) {
        let mut left = Vec::new();
        while self.frames.len() > depth && !self.open.is_empty() {
            let Some(mut frame) = self.frames.pop() else { break };
            match frame {
                Frame::Finally(block) if self.nodes.len() < MAX_NODES_FOR_COPIES => {
                    self.statement(block)
                }
                Frame::Using { resource, end } => {
                    self.site = Origin::EndOf(end).into();
                    let to = self.temporary();
                    self.emit(Instruction::Call {
                        to,
                        receiver: Some(resource),
                        arguments: Vec::new(),
                    });
                    self.mark(resource, Access::Dispose);
                }
                Frame::Lock(gate) => _ = self.emit(Instruction::Operate(Act::Release, gate)),
                Frame::Catch(ref mut thrown) => thrown.extend(self.open.iter().copied()),
                _ => {}
            }
            left.push(frame);
        }
        self.frames.extend(left.into_iter().rev());
    }

    /// The frame of a labelled loop is the first one after its label: `outer: for (…) { break outer; }`
    fn jump(&mut self, label: Option<&str>, edges_of: fn(&mut Frame) -> Option<&mut Edges>) {
        let depth = match label {
            Some(label) => self.labels.get(label).map(|&(_, depth)| depth),
            None => self.frames.iter_mut().rposition(|frame| edges_of(frame).is_some()),
        };
        if let Some(depth) = depth.filter(|&depth| depth < self.frames.len()) {
            self.leave(depth + 1);
            edges_of(&mut self.frames[depth])
                .into_iter()
                .for_each(|edges| edges.extend(self.open.iter().copied()));
        }
        self.open.clear();
    }

    pub(super) fn returns(&mut self, value: Option<ExprId>) {
        let result = value.and_then(|id| Some((id, self.value(id)?)));
        let result = result.map(|(id, from)| {
            (id, self.compute(id, |to| Instruction::Copy { to, from: Some(from) }))
        });
        self.leave(0);
        if let Some((id, result)) = result {
            self.at(id).emit(Instruction::Return(result));
        }
        let edges = self.take();
        self.exits.extend(edges);
    }

    /// Goes to the nearest `catch`. What is disposed on the way is of no interest to the rules.
    pub(super) fn throw(&mut self, value: Option<ExprId>) {
        value.map(|value| self.value(value));
        let edges = self.take();
        if let Some(Frame::Catch(thrown)) =
            self.frames.iter_mut().rfind(|frame| matches!(frame, Frame::Catch(_)))
        {
            thrown.extend(edges);
        }
    }

    fn try_catch(&mut self, body: StatementId, catches: &'a [Catch]) {
        if catches.is_empty() {
            return self.statement(body);
        }
        let (start, first) = (self.open.clone(), self.nodes.len());
        self.frames.push(Frame::Catch(Edges::new()));
        self.statement(body);
        let Some(Frame::Catch(mut thrown)) = self.frames.pop() else { return };
        // `try { task.Wait(); } catch { }` is there for the exception of a task that is over.
        let waits = self.nodes[first..].iter().any(|node| match Origin::from(node.site) {
            _ if matches!(node.instruction, Instruction::Await { .. }) => true,
            Origin::Expression(id) => super::last_name(self.tree, id)
                .is_some_and(|name| Table::bundled().facts_by_name(name).has(Fact::Blocks)),
            Origin::EndOf(_) | Origin::StartOf(_) => false,
        });
        if !waits || (thrown.is_empty() && self.open.is_empty()) {
            thrown.extend(start);
        }
        let mut done = self.take();
        thrown.extend(done.iter().copied());
        for catch in catches {
            self.open = thrown.clone();
            self.emit(Instruction::Nothing);
            catch.variable.into_iter().chain(catch.filter).for_each(|part| _ = self.value(part));
            self.statement(catch.body);
            done.extend(self.take());
        }
        self.open = done;
    }

    /// A loop such as `while (!done) Sleep();` has waited for the closure that writes `done`,
    /// and `while (!IsOver(task)) Sleep();` for the task.
    fn polled(&mut self, condition: ExprId) {
        for variable in self.tested(condition) {
            self.assume_over(condition, variable);
            if self.is_captured(variable) {
                self.emit(Instruction::Operate(Act::Poll, variable));
            }
        }
    }

    /// The variables in a condition, or those that a lambda captures.
    pub(super) fn tested(&self, condition: ExprId) -> Vec<Slot> {
        let (mut pending, mut variables) = (vec![condition], Vec::new());
        while let Some(id) = pending.pop() {
            self.tree[id].kind.operands(|operand| pending.push(operand));
            variables.extend(self.bindings.variable(id));
        }
        if let Expr::Lambda(test) = self.tree[condition].kind {
            variables.extend(self.bindings.captures(test).iter().map(|capture| capture.variable));
        }
        variables.into_iter().map(slot).collect()
    }

    /// Lowers a loop's body, and gives its `break`s.
    fn loop_body(&mut self, body: StatementId) -> Edges {
        self.frames.push(Frame::Loop { breaks: Edges::new(), continues: Edges::new() });
        self.statement(body);
        let Some(Frame::Loop { breaks, continues }) = self.frames.pop() else {
            return Edges::new();
        };
        self.open.extend(continues);
        breaks
    }

    fn repeat(&mut self, head: NodeId, done: Edges, breaks: Edges) {
        self.emit(Instruction::Nothing);
        let edges = std::mem::replace(&mut self.open, done);
        self.connect(edges, head);
        self.open.extend(breaks);
    }

    fn foreach(&mut self, target: ExprId, source: ExprId, body: StatementId, is_await: bool) {
        let from = self.value(source);
        // A copy is gone after the first round, so the source counts as enumerated once.
        let from = self.compute(source, |to| Instruction::Copy { to, from });
        let shared =
            self.bindings.variable(target).map(slot).filter(|_| self.dialect.legacy_foreach);
        shared.into_iter().for_each(|variable| self.at(target).mark(variable, Access::Declare));
        let head = self.emit(Instruction::Nothing);
        let element = Some(self.compute(source, |to| Instruction::Enumerate { to, from }));
        if is_await {
            self.compute(source, |to| Instruction::Await { to, from: None });
        }
        match shared {
            Some(to) => {
                self.at(target).mark(to, Access::Write);
                self.emit(Instruction::Copy { to, from: element });
            }
            None => self.assign(target, element, target),
        }
        let breaks = self.loop_body(body);
        self.emit(Instruction::Nothing);
        self.repeat(head, self.open.clone(), breaks);
    }

    /// It leads back to the section with its label, or else to any later one.
    fn goto_case(&mut self, label: Option<ExprId>) {
        let tree = self.tree;
        let key = |id: ExprId| match tree[id].kind {
            Expr::Literal(Literal::Integer(number)) => Some(Ok(number)),
            _ => super::last_name(tree, id).map(Err),
        };
        let is_label =
            |own: Option<ExprId>| own.map(key) == label.map(key) && own.map(key) != Some(None);
        let Some(depth) =
            self.frames.iter().rposition(|frame| matches!(frame, Frame::Switch { .. }))
        else {
            return self.open.clear();
        };
        self.leave(depth + 1);
        let edges = self.take();
        if let Frame::Switch { gotos, starts, .. } = &mut self.frames[depth] {
            match starts.iter().find(|start| is_label(start.0)) {
                Some(&(_, start)) => self.connect(edges, start),
                None => gotos.extend(edges),
            }
        }
    }

    fn switch(&mut self, value: ExprId, sections: &'a [Section]) {
        let value = self.value(value);
        let test = self.emit(Instruction::Nothing);
        self.open.clear();
        self.frames.push(Frame::Switch {
            breaks: Edges::new(),
            gotos: Edges::new(),
            starts: Vec::new(),
        });
        for section in sections {
            let shared = std::mem::replace(&mut self.open, [test].into_iter().collect());
            section.pattern.iter().for_each(|pattern| self.pattern(pattern, value));
            section.guard.map(|guard| self.value(guard));
            self.open.extend(shared);
            let start = NodeId(self.nodes.len() as u32);
            if let Some(Frame::Switch { gotos, starts, .. }) = self.frames.last_mut() {
                self.open.extend(gotos.iter().rev().take(8).copied());
                match &section.pattern {
                    Some(pattern) => {
                        starts.extend(pattern.constants.first().map(|&c| (Some(c), start)))
                    }
                    None => starts.push((None, start)),
                }
            }
            self.emit(Instruction::Nothing);
            section.body.iter().for_each(|&statement| self.statement(statement));
        }
        if let Some(Frame::Switch { breaks, .. }) = self.frames.pop() {
            self.open.extend(breaks);
        }
        self.open.extend(sections.iter().all(|section| section.pattern.is_some()).then_some(test));
    }
}
