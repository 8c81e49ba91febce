//! The typed tree of one member. Nodes live in arenas, so no walk or drop recurses by itself.
//!
//! The tree keeps what bears on variables and control flow, and flattens the rest. Parentheses and
//! `!` are gone, and a query expression is the chain of calls that it stands for.

use std::ops::Index;

use crate::{Name, Passing, Span, TypeRef};

#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// The member's own code: a method, each accessor, each initialiser.
    pub roots: Vec<FunctionId>,
    pub functions: Vec<Function>,
    pub statements: Vec<Statement>,
    pub expressions: Vec<Expression>,
    /// Each [`Expr::Declare`] whose type ends in `?`, in order.
    pub(crate) nullable: Vec<ExprId>,
}

impl Tree {
    /// An expression, then what it is a member or a call of: `a.B()`, `a.B`, `a`.
    pub fn chain(&self, id: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(Some(id), |&id| match self[id].kind {
            Expr::Member { target: inner, .. } | Expr::Call { callee: inner, .. } => Some(inner),
            _ => None,
        })
    }

    /// Whether an [`Expr::Declare`] has a type that ends in `?`.
    pub fn is_nullable(&self, declaration: ExprId) -> bool {
        self.nullable.binary_search(&declaration).is_ok()
    }
}

macro_rules! ids {
    ($($id:ident => $arena:ident: $node:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Tree {
            type Output = $node;

            fn index(&self, id: $id) -> &$node {
                &self.$arena[id.index()]
            }
        }
    )*};
}

ids!(
    FunctionId => functions: Function,
    StatementId => statements: Statement,
    ExprId => expressions: Expression
);

#[derive(Clone, Debug)]
pub struct Function {
    pub kind: FunctionKind,
    /// Of a method or local function, or the keyword of an accessor or a query clause. Otherwise empty.
    pub name: Name,
    pub span: Span,
    pub type_parameters: Vec<Name>,
    pub parameters: Vec<FunctionParameter>,
    pub return_type: Option<TypeRef>,
    /// A constructor's call of `base(…)` or `this(…)`.
    pub initializer: Option<ExprId>,
    pub body: Body,
    pub is_async: bool,
    pub is_static: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Method,
    Constructor,
    Accessor,
    /// The value of the field or property that the function is named after.
    Initializer,
    TopLevel,
    Lambda,
    AnonymousMethod,
    LocalFunction,
    /// The lambda of one clause of the query expression at this span.
    QueryClause(Span),
}

impl FunctionKind {
    pub fn is_closure(self) -> bool {
        matches!(
            self,
            Self::Lambda | Self::AnonymousMethod | Self::LocalFunction | Self::QueryClause(_)
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FunctionParameter {
    /// An [`Expr::Declare`].
    pub declaration: ExprId,
    pub passing: Passing,
}

#[derive(Clone, Copy, Debug)]
pub enum Body {
    Block(StatementId),
    Expression(ExprId),
    None,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: Stmt,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Block(Vec<StatementId>),
    Expression(ExprId),
    /// Each variable is an [`Expr::Declare`] with its initial value.
    Local {
        variables: Vec<(ExprId, Option<ExprId>)>,
        kind: LocalKind,
    },
    Function(FunctionId),
    If {
        condition: ExprId,
        then: StatementId,
        otherwise: Option<StatementId>,
    },
    While {
        condition: ExprId,
        body: StatementId,
    },
    Do {
        body: StatementId,
        condition: ExprId,
    },
    For {
        init: Vec<StatementId>,
        condition: Option<ExprId>,
        update: Vec<ExprId>,
        body: StatementId,
    },
    /// `target` is an [`Expr::Declare`], or a tuple of them.
    Foreach {
        target: ExprId,
        source: ExprId,
        body: StatementId,
        is_await: bool,
    },
    Switch {
        value: ExprId,
        sections: Vec<Section>,
    },
    Try {
        body: StatementId,
        catches: Vec<Catch>,
        finally: Option<StatementId>,
    },
    /// `resource` is a local declaration or an expression statement.
    Using {
        resource: StatementId,
        body: StatementId,
        is_await: bool,
    },
    Fixed {
        declaration: StatementId,
        body: StatementId,
    },
    Lock {
        value: ExprId,
        body: StatementId,
    },
    Return(Option<ExprId>),
    Throw(Option<ExprId>),
    Yield(ExprId),
    YieldBreak,
    /// With the label of the loop or `switch` that it leaves, if it names one.
    Break(Option<Name>),
    Continue(Option<Name>),
    Goto(Name),
    /// `goto case value`, or without a value `goto default`.
    GotoCase(Option<ExprId>),
    Labeled(Name, StatementId),
    Empty,
}

impl Stmt {
    pub fn is_loop(&self) -> bool {
        matches!(
            self,
            Self::While { .. } | Self::Do { .. } | Self::For { .. } | Self::Foreach { .. }
        )
    }

    /// The statements that it governs and that need no braces: its body, or the branches of an `if`.
    pub fn embedded(&self) -> impl Iterator<Item = StatementId> + use<> {
        let (first, second) = match *self {
            Self::If { then, otherwise, .. } => (Some(then), otherwise),
            Self::While { body, .. }
            | Self::Do { body, .. }
            | Self::For { body, .. }
            | Self::Foreach { body, .. }
            | Self::Using { body, .. }
            | Self::Fixed { body, .. }
            | Self::Lock { body, .. } => (Some(body), None),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalKind {
    Plain,
    Const,
    Using,
    AwaitUsing,
}

/// One `case` or `default` label with its statements. With none, it shares the next label's.
#[derive(Clone, Debug)]
pub struct Section {
    /// `None` for `default`.
    pub pattern: Option<Pattern>,
    pub guard: Option<ExprId>,
    pub body: Vec<StatementId>,
}

#[derive(Clone, Debug)]
pub struct Catch {
    pub ty: Option<TypeRef>,
    pub variable: Option<ExprId>,
    pub filter: Option<ExprId>,
    pub body: StatementId,
}

#[derive(Clone, Debug, Default)]
pub struct Pattern {
    /// The [`Expr::Declare`] of each variable in it.
    pub variables: Vec<ExprId>,
    /// The one of those that names the whole value.
    pub whole: Option<ExprId>,
    pub constants: Vec<ExprId>,
    /// `Some(true)` if only null matches, `Some(false)` if all else does.
    pub is_null: Option<bool>,
    /// It has a list of subpatterns, in brackets of any kind.
    pub is_recursive: bool,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: Expr,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Expr {
    Name(Name, Vec<TypeRef>),
    This,
    Base,
    Literal(Literal),
    /// Declares a variable. The span is that of the name. The type is `None` for `var`.
    Declare(Name, Option<TypeRef>),
    Member {
        target: ExprId,
        name: Name,
        name_span: Span,
        type_arguments: Vec<TypeRef>,
        /// `a?.b`
        is_conditional: bool,
    },
    Index {
        target: ExprId,
        arguments: Vec<Argument>,
        /// `a?[0]`
        is_conditional: bool,
    },
    Call {
        callee: ExprId,
        arguments: Vec<Argument>,
    },
    /// `initializer` is an [`Expr::Initializer`]. The type is `None` in `new(…)`.
    New {
        ty: Option<TypeRef>,
        arguments: Vec<Argument>,
        initializer: Option<ExprId>,
    },
    /// The `{ … }` of an object, collection or array. An assignment in it names a member, with an
    /// [`Expr::Slot`] for a target.
    Initializer(Vec<ExprId>),
    /// `Name` or `[key]`, as the target of an assignment in an initialiser.
    Slot(Option<Name>, Vec<Argument>),
    /// An array creation or a collection expression.
    Collection {
        ty: Option<TypeRef>,
        sizes: Box<[ExprId]>,
        items: Vec<ExprId>,
        /// `[a, b]`, not `new[] { a, b }`.
        is_expression: bool,
    },
    Spread(ExprId),
    /// `new { A = a, b }`.
    Anonymous(Vec<Argument>),
    Tuple(Vec<Argument>),
    With {
        value: ExprId,
        members: Vec<Argument>,
    },
    Assign {
        operator: Assignment,
        target: ExprId,
        value: ExprId,
    },
    /// `++` (up) or `--`, before or after.
    Step {
        target: ExprId,
        up: bool,
    },
    Not(ExprId),
    Binary {
        operator: Name,
        left: ExprId,
        right: ExprId,
    },
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// A cast, or `as`.
    Cast(Option<TypeRef>, ExprId),
    Is(ExprId, Pattern),
    Switch {
        value: ExprId,
        arms: Vec<Arm>,
    },
    Await(ExprId),
    Throw(ExprId),
    Ref(ExprId),
    /// `&a` or `__makeref(a)`
    AddressOf(ExprId),
    /// `^a`
    FromEnd(ExprId),
    Lambda(FunctionId),
    /// The names in it are bound, but neither read nor captured.
    NameOf(ExprId),
    /// An interpolated string, by its holes.
    Interpolated(Vec<ExprId>),
    /// Anything else, by the operands that it evaluates.
    Other(Vec<ExprId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    Null,
    Default,
    Bool(bool),
    Integer(i64),
    Real,
    Char,
    String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assignment {
    Plain,
    Add,
    Subtract,
    /// `??=`
    Coalesce,
    Other,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub passing: Passing,
    pub value: ExprId,
}

impl Argument {
    pub fn plain(value: ExprId) -> Self {
        Self { name: None, passing: Passing::Value, value }
    }
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<ExprId>,
    pub value: ExprId,
}

impl Expr {
    pub(crate) fn member(target: ExprId, name: Name, name_span: Span) -> Self {
        Self::Member { target, name, name_span, type_arguments: Vec::new(), is_conditional: false }
    }

    /// Calls `visit` on each direct operand, in the order of evaluation. A lambda has none.
    pub fn operands(&self, mut visit: impl FnMut(ExprId)) {
        fn values(arguments: &[Argument]) -> impl Iterator<Item = ExprId> {
            arguments.iter().map(|argument| argument.value)
        }
        fn parts(pattern: &Pattern) -> impl Iterator<Item = ExprId> {
            pattern.constants.iter().chain(&pattern.variables).copied()
        }
        match self {
            Self::Name(..) | Self::This | Self::Base | Self::Literal(_) => {}
            Self::Declare(..) | Self::Lambda(_) => {}
            Self::Member { target: inner, .. }
            | Self::Step { target: inner, .. }
            | Self::Spread(inner)
            | Self::Not(inner)
            | Self::Cast(_, inner)
            | Self::Await(inner)
            | Self::Throw(inner)
            | Self::Ref(inner)
            | Self::AddressOf(inner)
            | Self::FromEnd(inner)
            | Self::NameOf(inner) => visit(*inner),
            Self::Index { target: first, arguments, .. }
            | Self::Call { callee: first, arguments }
            | Self::With { value: first, members: arguments } => {
                [*first].into_iter().chain(values(arguments)).for_each(visit);
            }
            Self::New { arguments, initializer, .. } => {
                values(arguments).chain(*initializer).for_each(visit);
            }
            Self::Slot(_, arguments) | Self::Anonymous(arguments) | Self::Tuple(arguments) => {
                values(arguments).for_each(visit);
            }
            Self::Initializer(items) | Self::Interpolated(items) | Self::Other(items) => {
                items.iter().copied().for_each(visit);
            }
            Self::Collection { sizes, items, .. } => {
                sizes.iter().chain(items).copied().for_each(visit);
            }
            Self::Assign { target: left, value: right, .. } | Self::Binary { left, right, .. } => {
                [*left, *right].into_iter().for_each(visit);
            }
            Self::Conditional { condition, then, otherwise } => {
                [*condition, *then, *otherwise].into_iter().for_each(visit);
            }
            Self::Is(value, pattern) => [*value].into_iter().chain(parts(pattern)).for_each(visit),
            Self::Switch { value, arms } => {
                visit(*value);
                for arm in arms {
                    parts(&arm.pattern).chain(arm.guard).chain([arm.value]).for_each(&mut visit);
                }
            }
        }
    }
}
