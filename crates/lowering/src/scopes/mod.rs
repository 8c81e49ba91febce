//! Builds the tree of scopes, as `ClosureConversion.Analysis.Tree.cs` sees it.
//!
//! The compiler converts closures after it has lowered everything else, so this walk follows the
//! order of the lowered code, and opens a scope wherever lowering adds a temporary.

mod expressions;
mod queries;
mod statements;

use caplint_semantic::{Bindings, Capture, Resolver, VariableId};
use caplint_syntax::ast::*;
use caplint_syntax::outline::MemberKind;
use caplint_syntax::{Name, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::*;

pub(crate) fn build(resolver: &Resolver, root: FunctionId, options: Options) -> Conversion {
    let member = resolver.member;
    let mut builder = Builder {
        resolver,
        tree: &member.tree,
        bindings: &member.bindings,
        text: resolver.project.file(member.id.file).csharp(),
        options,
        result: Conversion {
            root,
            scopes: Vec::new(),
            functions: Vec::new(),
            mentions: Vec::new(),
            queries: Vec::new(),
            doubts: Vec::new(),
        },
        at: Place::default(),
        homes: FxHashMap::default(),
        labels: Vec::new(),
        as_delegates: FxHashSet::default(),
        awaits: 0,
    };
    builder.root(root);
    builder.finish()
}

struct Builder<'a> {
    resolver: &'a Resolver<'a>,
    tree: &'a Tree,
    bindings: &'a Bindings,
    text: &'a str,
    options: Options,
    result: Conversion,
    at: Place,
    /// What each declared variable is captured as, and its scope.
    homes: FxHashMap<VariableId, (Captured, ScopeId)>,
    /// The labels passed so far, each with its scope and the number of scopes opened before it.
    labels: Vec<(Name, ScopeId, usize)>,
    /// The local functions that are named without being called.
    as_delegates: FxHashSet<FunctionId>,
    /// How many `await`s have been passed in the current function.
    awaits: u32,
}

/// Where the walk is. Whatever changes it restores it, through [`Builder::within`].
#[derive(Clone, Default)]
struct Place {
    scope: Option<ScopeId>,
    function: Option<NestedId>,
    /// The scope of the variables that are declared here.
    declaring: Option<ScopeId>,
    /// The block that lowering puts around the current statement if it has to spill.
    spill: Option<ScopeId>,
    loops: Vec<StatementId>,
    /// A loop has begun since the current scope was opened.
    repeats: bool,
    depth: u32,
    in_expression_tree: bool,
    in_generic_function: bool,
}

impl Builder<'_> {
    fn root(&mut self, id: FunctionId) {
        let function = &self.tree[id];
        let scope = self.open_declaring(Opening::Function(id));
        self.result[scope].has_locals = true;
        let project = self.resolver.project;
        let is_primary =
            project.member(self.resolver.member.id).kind == MemberKind::PrimaryConstructor;
        for parameter in &function.parameters {
            self.declare(parameter.declaration);
        }
        match (function.kind, function.body) {
            (_, Body::Block(block)) if is_primary => self.primary_constructor(id, block),
            (FunctionKind::Constructor, _) if members::calls_constructor(self.resolver, id) => {
                self.constructor_call(function.initializer);
                self.open_declaring(body_opening(function).unwrap_or(Opening::Function(id)));
                self.body(id);
            }
            (FunctionKind::Initializer, Body::Expression(value)) => self.initializer(value),
            _ => self.body(id),
        }
    }

    /// The initialisers run before the call of the base, and the static ones run elsewhere.
    fn primary_constructor(&mut self, id: FunctionId, block: StatementId) {
        for parameter in &self.tree[id].parameters {
            if let Some(variable) = self.bindings.variable(parameter.declaration)
                && self.resolver.is_kept_in_field(&self.bindings[variable].name)
            {
                self.homes.insert(variable, (Captured::This, ScopeId(0)));
            }
        }
        for (_, value) in members::instance_initializers(self.resolver, block) {
            self.initializer(value);
        }
        self.constructor_call(self.tree[id].initializer);
    }

    fn initializer(&mut self, value: ExprId) {
        self.within(|this| {
            this.open_declaring(Opening::Expression(value));
            this.evaluate(value, Opening::Expression(value));
        });
    }

    /// The variables that its arguments declare share the scope of the parameters.
    fn constructor_call(&mut self, call: Option<ExprId>) {
        call.into_iter().for_each(|call| self.evaluate(call, Opening::Expression(call)));
    }

    /// The body of a function, in the scope that is already open for it.
    fn body(&mut self, id: FunctionId) {
        match self.tree[id].body {
            Body::Block(block) => match &self.tree[block].kind {
                Stmt::Block(statements) => self.statements(statements),
                _ => self.statement(block),
            },
            Body::Expression(value) if self.returns_value(id, value) => {
                self.evaluate(value, Opening::Expression(value));
            }
            Body::Expression(value) => self.discard(value, Opening::Expression(value)),
            Body::None => {}
        }
    }

    /// `async () => await Send()` has no result to spill if `Send` returns a plain `Task`.
    fn returns_value(&self, id: FunctionId, value: ExprId) -> bool {
        let Expr::Await(task) = self.tree[value].kind else { return true };
        match &self.tree[id].return_type {
            Some(ty) => !ty.arguments.is_empty(),
            None => self
                .resolver
                .type_of(task)
                .is_some_and(|ty| ty.arguments.iter().any(Option::is_some)),
        }
    }

    fn add_function(&mut self, source: Option<FunctionId>, span: Span, form: Form) -> NestedId {
        self.result.functions.push(Nested {
            source,
            span,
            scope: self.scope(),
            loops: self.at.loops.clone(),
            form,
            captures: Vec::new(),
            environments: Vec::new(),
            host: Host::Static,
            is_cached: false,
            named_by: Vec::new(),
            let_clause: None,
            depth: self.at.depth,
            is_generic: self.at.in_generic_function,
        });
        NestedId(self.result.functions.len() - 1)
    }

    /// `carried` is the number of leading parameters that arrive in one object, and its own number.
    fn function(&mut self, id: FunctionId, form: Form, carried: Option<(usize, u32)>) -> NestedId {
        let function = &self.tree[id];
        let awaits = self.awaits;
        let nested = self.within(|this| {
            this.at.in_generic_function |= !function.type_parameters.is_empty();
            let nested = this.add_function(Some(id), function.span, form);
            this.at.function = Some(nested);
            this.at.loops.clear();
            this.at.depth += u32::from(function.kind == FunctionKind::Lambda);
            this.at.in_expression_tree = form == Form::ExpressionTree;
            let scope = this.open_declaring(Opening::Function(id));
            this.result[scope].has_locals = true;
            // The parameters of an expression tree are nodes of the tree, and never move.
            let parameters = function.parameters.iter().filter(|_| form != Form::ExpressionTree);
            for (index, parameter) in parameters.enumerate() {
                match carried {
                    Some((count, number)) if index < count => {
                        this.declare_as(parameter.declaration, scope, |_| {
                            Captured::Transparent(id, number)
                        });
                    }
                    _ => this.declare(parameter.declaration),
                }
            }
            this.body(id);
            nested
        });
        self.awaits = awaits;
        nested
    }

    fn within<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.at.clone();
        let result = inside(self);
        self.at = outer;
        result
    }

    fn scope(&self) -> ScopeId {
        self.at.scope.unwrap_or(ScopeId(0))
    }

    fn open(&mut self, opening: Opening) -> ScopeId {
        let id = ScopeId(self.result.scopes.len());
        self.result.scopes.push(Scope {
            parent: self.at.scope.replace(id),
            function: self.at.function,
            opening,
            loops: self.at.loops.clone(),
            environment: None,
            has_locals: false,
            repeats: std::mem::take(&mut self.at.repeats),
            depth: self.at.depth,
        });
        id
    }

    fn open_declaring(&mut self, opening: Opening) -> ScopeId {
        let scope = self.open(opening);
        self.at.declaring = Some(scope);
        scope
    }

    fn open_temporary(&mut self, opening: Opening) -> ScopeId {
        let scope = self.open(opening);
        self.result[scope].has_locals = !self.at.in_expression_tree;
        scope
    }

    fn declare(&mut self, declaration: ExprId) {
        self.declare_as(declaration, self.at.declaring.unwrap_or(ScopeId(0)), Captured::Variable);
    }

    fn declare_as(
        &mut self,
        declaration: ExprId,
        scope: ScopeId,
        captured: impl Fn(VariableId) -> Captured,
    ) {
        if let Some(variable) = self.bindings.variable(declaration) {
            self.result[scope].has_locals = true;
            self.homes.entry(variable).or_insert((captured(variable), scope));
        }
    }

    fn mention(&mut self, expression: ExprId, target: Target) {
        self.result.mentions.push(Mention { expression, function: self.at.function, target });
    }

    fn doubt(&mut self, span: Span, text: String) {
        self.result.doubts.push(Doubt { span, text });
    }

    /// Gives each function its captures, and each scope with captured variables an environment.
    ///
    /// The compiler's mentions are not quite the source's: it adds `this`, reaches range variables through one
    /// object, and drops the calls that only a debug build makes.
    fn finish(mut self) -> Conversion {
        let result = &mut self.result;
        let mut homes: FxHashMap<_, _> = self.homes.into_values().collect();
        homes.insert(Captured::This, ScopeId(0));
        let by_source: FxHashMap<_, _> =
            result.function_ids().filter_map(|id| Some((result[id].source?, id))).collect();
        let (mut mentions, mut references, mut moved) =
            (Vec::new(), Vec::new(), FxHashSet::default());
        for Mention { expression, function, target } in result.mentions.clone() {
            let source = result.source(function);
            match target {
                Target::Captured(captured) if result[homes[&captured]].function == function => {}
                Target::Captured(captured) => {
                    mentions.push((source, Capture { variable: captured, first_use: expression }));
                    let empty =
                        || Environment { variables: Vec::new(), is_struct: true, link: None };
                    let environment =
                        result[homes[&captured]].environment.get_or_insert_with(empty);
                    environment.variables.extend(moved.insert(captured).then_some(captured));
                }
                Target::LocalFunction(named) => {
                    references.push((source, named));
                    if let Some(&named) = by_source.get(&named).filter(|_| named != source) {
                        result[named].named_by.push(source);
                    }
                }
            }
        }
        let home = |captured| result.source(result[homes[&captured]].function);
        let captures = self.bindings.find_captures(mentions, &references, home);

        for function in &mut result.functions {
            let own = function.source.into_iter().flat_map(|id| &captures[id.index()]);
            function.captures = own.map(|capture| capture.variable).collect();
            function.environments =
                function.captures.iter().map(|captured| homes[captured]).collect();
            function.environments.sort_unstable();
            function.environments.dedup();
            if let Form::LocalFunction { is_delegate, .. } = &mut function.form {
                *is_delegate = function.source.is_some_and(|id| self.as_delegates.contains(&id));
            }
        }
        self.result
    }
}

fn body_opening(function: &Function) -> Option<Opening> {
    match function.body {
        Body::Block(block) => Some(Opening::Statement(block)),
        Body::Expression(value) => Some(Opening::Expression(value)),
        Body::None => None,
    }
}
