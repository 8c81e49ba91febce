//! Binds each name in a member to its variable or local function, and finds what closures capture.

use caplint_syntax::ast::*;
use caplint_syntax::{Name, Passing, is_predefined_type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Capture, Project};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VariableId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Variable(VariableId),
    Function(FunctionId),
}

#[derive(Debug)]
pub struct Variable {
    pub name: Name,
    /// Its [`Expr::Declare`].
    pub declaration: ExprId,
    pub function: FunctionId,
    pub kind: VariableKind,
    /// Its initial value, or for a `foreach` variable the collection.
    pub value: Option<ExprId>,
    /// The statement in which it is declared.
    pub statement: Option<StatementId>,
    /// Every mention but the declaration and `nameof`, in source order.
    pub uses: Vec<Use>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    Parameter(Passing),
    Local,
    Const,
    /// Declared in the initialiser of a `for`.
    Counter,
    Foreach,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub expression: ExprId,
    /// The innermost function around it.
    pub function: FunctionId,
}

#[derive(Debug, Default)]
pub struct Bindings {
    pub variables: Vec<Variable>,
    /// The header of each `using` or `fixed` statement.
    pub resources: Vec<StatementId>,
    pub has_label: bool,
    bindings: Vec<Option<Binding>>,
    parents: Vec<Option<ExprId>>,
    statements: Vec<Option<StatementId>>,
    functions: Vec<FunctionFacts>,
}

#[derive(Clone, Debug, Default)]
struct FunctionFacts {
    parent: Option<FunctionId>,
    lambda: Option<ExprId>,
    captures: Vec<Capture>,
    returned: Vec<ExprId>,
    is_iterator: bool,
}

impl std::ops::Index<VariableId> for Bindings {
    type Output = Variable;

    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.0 as usize]
    }
}

impl Bindings {
    pub(crate) fn new(tree: &Tree, project: &Project) -> Self {
        let mut binder = Binder {
            tree,
            project,
            result: Bindings {
                variables: Vec::new(),
                resources: Vec::new(),
                has_label: false,
                bindings: vec![None; tree.expressions.len()],
                parents: vec![None; tree.expressions.len()],
                statements: vec![None; tree.expressions.len()],
                functions: vec![FunctionFacts::default(); tree.functions.len()],
            },
            visible: FxHashMap::default(),
            declared: Vec::new(),
            function: None,
            statement: None,
            mentions: Vec::new(),
            references: Vec::new(),
            in_nameof: false,
        };
        for &root in &tree.roots {
            binder.function(root);
        }
        let Binder { mut result, mentions, references, .. } = binder;
        let captures = result.find_captures(mentions, &references, |id| result[id].function);
        result.functions.iter_mut().zip(captures).for_each(|(facts, own)| facts.captures = own);
        result
    }

    pub(crate) fn function_count(&self) -> usize {
        self.functions.len()
    }

    /// What a name or a declaration stands for. Members and types have no binding.
    pub fn binding(&self, expression: ExprId) -> Option<Binding> {
        self.bindings[expression.index()]
    }

    pub fn variable(&self, expression: ExprId) -> Option<VariableId> {
        match self.binding(expression)? {
            Binding::Variable(variable) => Some(variable),
            Binding::Function(_) => None,
        }
    }

    /// The expression of which this one is an operand.
    pub fn parent(&self, expression: ExprId) -> Option<ExprId> {
        self.parents[expression.index()]
    }

    /// An expression, then each one around it.
    pub fn ancestors(&self, expression: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(Some(expression), |&inner| self.parent(inner))
    }

    /// The innermost statement around an expression, within its own function.
    pub fn statement(&self, expression: ExprId) -> Option<StatementId> {
        self.statements[expression.index()]
    }

    pub fn enclosing(&self, function: FunctionId) -> Option<FunctionId> {
        self.functions[function.index()].parent
    }

    /// A function, then each one around it.
    pub fn outward(&self, function: FunctionId) -> impl Iterator<Item = FunctionId> {
        std::iter::successors(Some(function), |&inner| self.enclosing(inner))
    }

    /// Whether `inner` is `outer` or is nested in it.
    pub fn is_within(&self, inner: FunctionId, outer: FunctionId) -> bool {
        self.outward(inner).any(|f| f == outer)
    }

    /// The [`Expr::Lambda`] of an anonymous function.
    pub fn lambda(&self, function: FunctionId) -> Option<ExprId> {
        self.functions[function.index()].lambda
    }

    pub fn captures(&self, function: FunctionId) -> &[Capture] {
        &self.functions[function.index()].captures
    }

    /// The values of the function's `return` statements, or its expression body.
    pub fn returned(&self, function: FunctionId) -> &[ExprId] {
        &self.functions[function.index()].returned
    }

    pub fn is_iterator(&self, function: FunctionId) -> bool {
        self.functions[function.index()].is_iterator
    }
}

struct Binder<'a> {
    tree: &'a Tree,
    project: &'a Project,
    result: Bindings,
    /// For each name, its bindings from the outermost scope in.
    visible: FxHashMap<&'a str, SmallVec<[Binding; 2]>>,
    declared: Vec<&'a str>,
    function: Option<FunctionId>,
    statement: Option<StatementId>,
    /// Who mentions which variable of another function.
    mentions: Vec<(FunctionId, Capture)>,
    /// Who names which local function.
    references: Vec<(FunctionId, FunctionId)>,
    in_nameof: bool,
}

impl<'a> Binder<'a> {
    fn function(&mut self, id: FunctionId) {
        let function = &self.tree[id];
        self.result.functions[id.index()].parent = self.function;
        let outer = (self.function.replace(id), self.statement.take());
        self.scope(|this| {
            for parameter in &function.parameters {
                this.declare(
                    parameter.declaration,
                    VariableKind::Parameter(parameter.passing),
                    None,
                );
            }
            this.expressions(function.initializer);
            match function.body {
                Body::Block(block) => this.statement(block),
                Body::Expression(value) => this.returns(value),
                Body::None => {}
            }
        });
        (self.function, self.statement) = outer;
    }

    fn facts(&mut self) -> &mut FunctionFacts {
        &mut self.result.functions[self.function.map_or(0, FunctionId::index)]
    }

    fn returns(&mut self, value: ExprId) {
        self.facts().returned.push(value);
        self.expression(value);
    }

    fn scope(&mut self, inside: impl FnOnce(&mut Self)) {
        let mark = self.declared.len();
        inside(self);
        for name in self.declared.drain(mark..) {
            self.visible.get_mut(name).and_then(SmallVec::pop);
        }
    }

    fn introduce(&mut self, name: &'a str, binding: Binding) {
        self.visible.entry(name).or_default().push(binding);
        self.declared.push(name);
    }

    fn declare(&mut self, declaration: ExprId, kind: VariableKind, value: Option<ExprId>) {
        match (&self.tree[declaration].kind, self.function) {
            (Expr::Declare(name, _), Some(function)) => {
                let binding = Binding::Variable(VariableId(self.result.variables.len() as u32));
                let (statement, uses) = (self.statement, Vec::new());
                let variable = Variable {
                    name: name.clone(),
                    declaration,
                    function,
                    kind,
                    value,
                    statement,
                    uses,
                };
                self.result.variables.push(variable);
                self.result.bindings[declaration.index()] = Some(binding);
                self.result.statements[declaration.index()] = statement;
                self.introduce(name, binding);
            }
            (Expr::Tuple(parts), _) => parts.iter().for_each(|p| self.declare(p.value, kind, None)),
            _ => self.expression(declaration),
        }
    }

    /// A local function can be called from anywhere in its block.
    fn hoist(&mut self, statements: &[StatementId]) {
        for &statement in statements {
            if let Stmt::Function(function) = self.tree[statement].kind {
                self.introduce(&self.tree[function].name, Binding::Function(function));
            }
        }
    }

    /// The body of an `if` or a loop is a scope even without braces.
    fn embedded(&mut self, statement: StatementId) {
        self.scope(|this| this.statement(statement));
    }

    fn statement(&mut self, id: StatementId) {
        let outer = self.statement.replace(id);
        match &self.tree[id].kind {
            Stmt::Block(statements) => self.scope(|this| {
                this.hoist(statements);
                statements.iter().for_each(|&statement| this.statement(statement));
            }),
            Stmt::Expression(value) => self.expression(*value),
            Stmt::Local { variables, kind } => {
                let in_for = |outer: StatementId| match &self.tree[outer].kind {
                    Stmt::For { init, .. } => init.contains(&id),
                    _ => false,
                };
                let kind = match kind {
                    LocalKind::Const => VariableKind::Const,
                    _ if outer.is_some_and(in_for) => VariableKind::Counter,
                    _ => VariableKind::Local,
                };
                for &(variable, value) in variables {
                    self.declare(variable, kind, value);
                    self.expressions(value);
                }
            }
            Stmt::Function(function) => self.function(*function),
            // Variables of the condition outlive an `if`: `if (!Try(out var x)) return; Use(x);`
            Stmt::If { condition, then, otherwise } => {
                self.expression(*condition);
                [*then].into_iter().chain(*otherwise).for_each(|branch| self.embedded(branch));
            }
            Stmt::While { condition, body } => self.scope(|this| {
                this.expression(*condition);
                this.embedded(*body);
            }),
            Stmt::Do { body, condition } => self.scope(|this| {
                this.embedded(*body);
                this.expression(*condition);
            }),
            Stmt::For { init, condition, update, body } => self.scope(|this| {
                init.iter().for_each(|&statement| this.statement(statement));
                this.expressions(condition.iter().chain(update).copied());
                this.embedded(*body);
            }),
            Stmt::Foreach { target, source, body, .. } => self.scope(|this| {
                this.expression(*source);
                this.declare(*target, VariableKind::Foreach, Some(*source));
                this.embedded(*body);
            }),
            Stmt::Switch { value, sections } => {
                self.expression(*value);
                self.scope(|this| this.sections(*value, sections));
            }
            Stmt::Try { body, catches, finally } => {
                self.statement(*body);
                for catch in catches {
                    self.scope(|this| {
                        this.expressions(catch.variable.into_iter().chain(catch.filter));
                        this.statement(catch.body);
                    });
                }
                finally.iter().for_each(|&block| self.statement(block));
            }
            Stmt::Using { resource: header, body, .. }
            | Stmt::Fixed { declaration: header, body } => {
                self.result.resources.push(*header);
                self.scope(|this| {
                    this.statement(*header);
                    this.embedded(*body);
                });
            }
            Stmt::Lock { value, body } => {
                self.expression(*value);
                self.embedded(*body);
            }
            Stmt::Return(Some(value)) => self.returns(*value),
            Stmt::Throw(value) | Stmt::GotoCase(value) => self.expressions(*value),
            Stmt::Yield(value) => {
                self.facts().is_iterator = true;
                self.expression(*value);
            }
            Stmt::YieldBreak => self.facts().is_iterator = true,
            Stmt::Labeled(_, statement) => {
                self.result.has_label = true;
                self.statement(*statement);
            }
            Stmt::Return(None)
            | Stmt::Break(_)
            | Stmt::Continue(_)
            | Stmt::Goto(_)
            | Stmt::Empty => {}
        }
        self.statement = outer;
    }

    /// Locals belong to the whole `switch`, but a label's variables only to its section.
    fn sections(&mut self, value: ExprId, sections: &'a [Section]) {
        sections.iter().for_each(|section| self.hoist(&section.body));
        for section in sections {
            let mark = self.declared.len();
            section.pattern.iter().for_each(|pattern| self.pattern(pattern, value));
            self.expressions(section.guard);
            let own = self.declared.split_off(mark);
            section.body.iter().for_each(|&statement| self.statement(statement));
            for name in own {
                self.visible.get_mut(name).and_then(SmallVec::pop);
            }
        }
    }

    fn pattern(&mut self, pattern: &Pattern, value: ExprId) {
        self.expressions(pattern.constants.iter().copied());
        for &variable in &pattern.variables {
            let value = (pattern.whole == Some(variable)).then_some(value);
            self.declare(variable, VariableKind::Local, value);
        }
    }

    fn expressions(&mut self, expressions: impl IntoIterator<Item = ExprId>) {
        expressions.into_iter().for_each(|expression| self.expression(expression));
    }

    fn expression(&mut self, id: ExprId) {
        let expression = &self.tree[id].kind;
        self.result.statements[id.index()] = self.statement;
        expression.operands(|operand| self.result.parents[operand.index()] = Some(id));
        match expression {
            Expr::Name(name, _) => self.name(id, name),
            Expr::Declare(..) => self.declare(id, VariableKind::Local, None),
            Expr::Lambda(function) => {
                self.result.functions[function.index()].lambda = Some(id);
                self.function(*function);
            }
            Expr::NameOf(named) => {
                let outer = std::mem::replace(&mut self.in_nameof, true);
                self.expression(*named);
                self.in_nameof = outer;
            }
            Expr::Is(value, pattern) => {
                self.expression(*value);
                self.pattern(pattern, *value);
            }
            Expr::Switch { value, arms } => {
                self.expression(*value);
                for arm in arms {
                    self.scope(|this| {
                        this.pattern(&arm.pattern, *value);
                        this.expressions(arm.guard.into_iter().chain([arm.value]));
                    });
                }
            }
            _ => expression.operands(|operand| self.expression(operand)),
        }
    }

    fn name(&mut self, expression: ExprId, name: &str) {
        let binding = self.visible.get(name).and_then(|bindings| bindings.last().copied());
        // In `string.Format(@string)` only the second is a variable.
        let is_keyword =
            || is_predefined_type(name) && self.tree[expression].span.range().len() == name.len();
        let binding =
            binding.filter(|&binding| !is_keyword() && !self.names_type(expression, binding));
        self.result.bindings[expression.index()] = binding;
        let Some(function) = self.function.filter(|_| !self.in_nameof) else { return };
        match binding {
            Some(Binding::Variable(variable)) => {
                self.result.variables[variable.0 as usize].uses.push(Use { expression, function });
                let declared = &self.result[variable];
                if declared.function != function && declared.kind != VariableKind::Const {
                    self.mentions.push((function, Capture { variable, first_use: expression }));
                }
            }
            Some(Binding::Function(named)) => self.references.push((function, named)),
            None => {}
        }
    }

    /// After `Mode Mode;`, the first name in `Mode.Fast` is the type's, since `Fast` is static.
    fn names_type(&self, name: ExprId, binding: Binding) -> bool {
        let (tree, result) = (self.tree, &self.result);
        let (Binding::Variable(id), Some(access)) = (binding, result.parent(name)) else {
            return false;
        };
        let (Expr::Declare(own, Some(ty)), Expr::Member { name: member, .. }) =
            (&tree[result[id].declaration].kind, &tree[access].kind)
        else {
            return false;
        };
        let is_called = matches!(result.parent(access).map(|call| &tree[call].kind),
            Some(&Expr::Call { callee, .. }) if callee == access);
        *own == ty.name && self.project.has_static_member(own, member, is_called)
    }
}
