//! Closure conversion of one method, as plain data. Scopes and functions are listed in the order in
//! which the compiler meets them, so a parent comes before its children.

use std::ops::{Index, IndexMut};

use caplint_semantic::VariableId;
use caplint_syntax::Span;
use caplint_syntax::ast::{ExprId, FunctionId, StatementId};

#[derive(Debug)]
pub struct Conversion {
    pub root: FunctionId,
    /// The first is the method's own.
    pub scopes: Vec<Scope>,
    pub functions: Vec<Nested>,
    pub mentions: Vec<Mention>,
    pub queries: Vec<Query>,
    pub doubts: Vec<Doubt>,
}

macro_rules! ids {
    ($($id:ident => $list:ident: $item:ident, $all:ident;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub usize);

        impl Index<$id> for Conversion {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0]
            }
        }

        impl IndexMut<$id> for Conversion {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0]
            }
        }

        impl Conversion {
            pub fn $all(&self) -> impl Iterator<Item = $id> + use<> {
                (0..self.$list.len()).map($id)
            }
        }
    )*};
}

ids! {
    ScopeId => scopes: Scope, scope_ids;
    NestedId => functions: Nested, function_ids;
}

#[derive(Debug)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    /// The function that it is in; `None` for the method itself.
    pub function: Option<NestedId>,
    pub opening: Opening,
    /// The loops of its own function that enter it once per iteration.
    pub loops: Vec<StatementId>,
    pub environment: Option<Environment>,
    /// The compiler sees a scope only if it has locals, temporaries included.
    pub(crate) has_locals: bool,
    /// A backward jump can enter it twice for one entry of its parent.
    pub(crate) repeats: bool,
    /// How many loops and lambdas there are around it, its own syntax included.
    pub(crate) depth: u32,
}

/// Where a scope starts, which is where its environment is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    Function(FunctionId),
    /// At the start of this block, or before this statement.
    Statement(StatementId),
    /// Before the body of this `foreach`.
    Iteration(StatementId),
    /// Before this condition of a loop, or filter of a `catch`.
    Condition(ExprId),
    /// Before this block of a `catch`.
    Catch(StatementId),
    /// Before this expression.
    Expression(ExprId),
}

/// The object, or the struct, into which the captured variables of a scope move.
#[derive(Debug)]
pub struct Environment {
    /// In the order of their first capture; then those of the scopes merged into this one.
    pub variables: Vec<Captured>,
    pub is_struct: bool,
    /// What it points to, so that its functions reach variables further out.
    pub link: Option<Link>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Environment(ScopeId),
    This,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Captured {
    This,
    Variable(VariableId),
    /// A variable of a `case` label or of an arm, whose field gets a number.
    Pattern(VariableId),
    /// The object that carries the range variables into this query clause, and its number.
    Transparent(FunctionId, u32),
}

impl Captured {
    pub fn variable(self) -> Option<VariableId> {
        if let Self::Variable(id) | Self::Pattern(id) = self { Some(id) } else { None }
    }
}

/// A lambda, an anonymous method, a local function or a query clause.
#[derive(Debug)]
pub struct Nested {
    /// `None` for the lambda that a query adds to pair two range variables.
    pub source: Option<FunctionId>,
    pub span: Span,
    /// The scope in which it is written.
    pub scope: ScopeId,
    /// The loops of the enclosing function that pass it once per iteration.
    pub loops: Vec<StatementId>,
    pub form: Form,
    /// What it needs from outside, also through its inner functions and the local functions it names.
    pub captures: Vec<Captured>,
    /// The scopes whose environments hold those, outermost first.
    pub environments: Vec<ScopeId>,
    pub host: Host,
    /// Its delegate is made once, and kept in a field of the host.
    pub is_cached: bool,
    /// The other functions that name this local function.
    pub(crate) named_by: Vec<FunctionId>,
    /// The `let` clause that it stands for.
    pub(crate) let_clause: Option<Span>,
    pub(crate) depth: u32,
    /// It is a generic method, or is in a generic local function.
    pub(crate) is_generic: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Delegate,
    /// Data, for which no method is emitted.
    ExpressionTree,
    LocalFunction {
        /// It is named somewhere without being called.
        is_delegate: bool,
        /// It is async or an iterator.
        is_state_machine: bool,
    },
}

/// What a function becomes a method of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Host {
    Environment(ScopeId),
    /// The type itself, as an instance method.
    This,
    /// The type's one `<>c` object.
    Singleton,
    /// The type itself, as a static method.
    Static,
}

/// A name, `this` or `base` in the source that conversion may have to rewrite.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub expression: ExprId,
    pub function: Option<NestedId>,
    pub target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Captured(Captured),
    LocalFunction(FunctionId),
}

/// A query expression, as the calls that the compiler keeps.
#[derive(Debug)]
pub struct Query {
    pub span: Span,
    pub source: ExprId,
    pub calls: Vec<(String, Vec<QueryArgument>)>,
}

#[derive(Clone, Copy, Debug)]
pub enum QueryArgument {
    Source(ExprId),
    Function(NestedId),
}

/// Something on which a name or a class depends, and which the source does not tell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doubt {
    pub span: Span,
    pub text: String,
}

impl Conversion {
    /// A scope, then each scope around it.
    pub fn outward(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    pub fn environments(&self) -> impl Iterator<Item = (ScopeId, &Environment)> {
        self.scope_ids().filter_map(|id| Some((id, self[id].environment.as_ref()?)))
    }

    /// The environments that a function's delegate holds alive: its host, and all that it links to.
    pub fn reachable(&self, function: NestedId) -> impl Iterator<Item = (ScopeId, &Environment)> {
        let at = |scope: ScopeId| Some((scope, self[scope].environment.as_ref()?));
        let first =
            if let Host::Environment(scope) = self[function].host { at(scope) } else { None };
        std::iter::successors(first, move |(_, environment)| match environment.link? {
            Link::Environment(scope) => at(scope),
            Link::This => None,
        })
    }

    /// What a function's delegate holds alive, and the function does not need.
    pub fn also_holds(&self, function: NestedId) -> impl Iterator<Item = Captured> {
        let held = self.reachable(function).flat_map(|(_, environment)| {
            let this = (environment.link == Some(Link::This)).then_some(Captured::This);
            environment.variables.iter().copied().chain(this)
        });
        held.filter(move |captured| !self[function].captures.contains(captured))
    }

    /// The functions whose code makes a delegate of this one, or calls it by name.
    pub fn makers(&self, id: NestedId) -> Vec<FunctionId> {
        if !matches!(self[id].form, Form::LocalFunction { .. }) {
            return vec![self.source(self[self[id].scope].function)];
        }
        let mut makers = self[id].named_by.clone();
        makers.sort_unstable();
        makers.dedup();
        makers
    }

    /// The code of a function, or for `None` that of the method itself.
    pub(crate) fn source(&self, function: Option<NestedId>) -> FunctionId {
        function.and_then(|id| self[id].source).unwrap_or(self.root)
    }

    /// The nearest scope that the compiler sees.
    pub(crate) fn visible(&self, scope: ScopeId) -> ScopeId {
        self.outward(scope).find(|&scope| self[scope].has_locals).unwrap_or(ScopeId(0))
    }
}
