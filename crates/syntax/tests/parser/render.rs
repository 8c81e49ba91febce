//! A tree on one line. An operator is `(a + b)`, so that its operands show; all else is `(kind parts…)`.

use caplint_syntax::ast::*;
use caplint_syntax::{Passing, TypeRef};

pub trait Render {
    fn render(&self, tree: &Tree) -> String;
}

/// The parts that are not empty, in parentheses.
macro_rules! node {
    ($tree:expr; $($part:expr),*) => {
        format!("({})", join([$($part.render($tree)),*], " "))
    };
}

fn join(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}

fn flag(is_set: bool, word: &str) -> &str {
    if is_set { word } else { "" }
}

fn commas(items: &[impl Render], tree: &Tree) -> String {
    join(items.iter().map(|item| item.render(tree)), ", ")
}

fn generic(name: &str, arguments: &[TypeRef], tree: &Tree) -> String {
    if arguments.is_empty() { name.into() } else { format!("{name}<{}>", commas(arguments, tree)) }
}

fn passing(passing: Passing) -> &'static str {
    match passing {
        Passing::Value => "",
        Passing::Ref => "ref ",
        Passing::Out => "out ",
    }
}

impl Render for str {
    fn render(&self, _: &Tree) -> String {
        self.to_owned()
    }
}

impl<T: Render> Render for Option<T> {
    fn render(&self, tree: &Tree) -> String {
        self.as_ref().map(|inner| inner.render(tree)).unwrap_or_default()
    }
}

impl<T: Render> Render for [T] {
    fn render(&self, tree: &Tree) -> String {
        join(self.iter().map(|item| item.render(tree)), " ")
    }
}

impl Render for TypeRef {
    fn render(&self, tree: &Tree) -> String {
        generic(&self.name, &self.arguments, tree)
    }
}

impl Render for Argument {
    fn render(&self, tree: &Tree) -> String {
        let name = self.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        format!("{name}{}{}", passing(self.passing), self.value.render(tree))
    }
}

impl Render for FunctionParameter {
    fn render(&self, tree: &Tree) -> String {
        format!("{}{}", passing(self.passing), self.declaration.render(tree))
    }
}

impl Render for Pattern {
    fn render(&self, tree: &Tree) -> String {
        let variables = self.variables.iter().map(|&variable| {
            format!("{}{}", flag(self.whole == Some(variable), "whole "), variable.render(tree))
        });
        let null = self.is_null.map(|is_null| format!("null={is_null}"));
        let constants = self.constants.iter().map(|constant| constant.render(tree));
        format!("‹{}›", join(constants.chain(variables).chain(null), ", "))
    }
}

impl Render for Arm {
    fn render(&self, tree: &Tree) -> String {
        node!(tree; self.pattern, flag(self.guard.is_some(), "when"), self.guard, "->", self.value)
    }
}

impl Render for Section {
    fn render(&self, tree: &Tree) -> String {
        let keyword = if self.pattern.is_some() { "case" } else { "default" };
        node!(tree; keyword, self.pattern, flag(self.guard.is_some(), "when"), self.guard, self.body)
    }
}

impl Render for Catch {
    fn render(&self, tree: &Tree) -> String {
        let when = flag(self.filter.is_some(), "when");
        node!(tree; "catch", self.variable, when, self.filter, self.body)
    }
}

impl Render for FunctionId {
    fn render(&self, tree: &Tree) -> String {
        let function = &tree[*self];
        let kind = match function.kind {
            FunctionKind::QueryClause(_) => "Clause".to_owned(),
            kind => format!("{kind:?}"),
        };
        let body = match function.body {
            Body::Block(block) => block.render(tree),
            Body::Expression(value) => format!("=> {}", value.render(tree)),
            Body::None => String::new(),
        };
        let types: Vec<_> = function.type_parameters.iter().map(|n| TypeRef::named(n)).collect();
        let name = generic(&function.name, &types, tree);
        let head = format!("{name}({})", commas(&function.parameters, tree));
        let (is_static, is_async) =
            (flag(function.is_static, "static"), flag(function.is_async, "async"));
        node!(tree; kind, is_static, is_async, function.return_type, head, function.initializer, body)
    }
}

impl Render for StatementId {
    fn render(&self, tree: &Tree) -> String {
        match &tree[*self].kind {
            Stmt::Block(statements) => format!("{{{}}}", statements.render(tree)),
            Stmt::Expression(value) => format!("{};", value.render(tree)),
            Stmt::Local { variables, kind } => {
                let one = |(name, value): &(ExprId, Option<ExprId>)| {
                    join([name.render(tree), value.render(tree)], " = ")
                };
                let kind = format!("{kind:?}").replace("Plain", "");
                node!(tree; "local", kind, join(variables.iter().map(one), ", "))
            }
            Stmt::Function(function) => function.render(tree),
            Stmt::If { condition, then, otherwise } => {
                node!(tree; "if", condition, then, flag(otherwise.is_some(), "else"), otherwise)
            }
            Stmt::While { condition, body } => node!(tree; "while", condition, body),
            Stmt::Do { body, condition } => node!(tree; "do", body, condition),
            Stmt::For { init, condition, update, body } => {
                node!(tree; "for", init, "|", condition, "|", update, "|", body)
            }
            Stmt::Foreach { target, source, body, is_await } => {
                node!(tree; flag(*is_await, "await"), "foreach", target, source, body)
            }
            Stmt::Switch { value, sections } => node!(tree; "switch", value, sections),
            Stmt::Try { body, catches, finally } => {
                node!(tree; "try", body, catches, flag(finally.is_some(), "finally"), finally)
            }
            Stmt::Using { resource, body, is_await } => {
                node!(tree; flag(*is_await, "await"), "using", resource, body)
            }
            Stmt::Fixed { declaration, body } => node!(tree; "fixed", declaration, body),
            Stmt::Lock { value, body } => node!(tree; "lock", value, body),
            Stmt::Return(value) => node!(tree; "return", value),
            Stmt::Throw(value) => node!(tree; "throw", value),
            Stmt::Yield(value) => node!(tree; "yield", value),
            Stmt::YieldBreak => node!(tree; "yield-break"),
            Stmt::Break(label) => node!(tree; "break", label.as_deref().unwrap_or_default()),
            Stmt::Continue(label) => node!(tree; "continue", label.as_deref().unwrap_or_default()),
            Stmt::Goto(label) => node!(tree; "goto", label),
            Stmt::GotoCase(value) => node!(tree; "goto-case", value),
            Stmt::Labeled(label, statement) => node!(tree; "label", label, statement),
            Stmt::Empty => ";".to_owned(),
        }
    }
}

impl Render for ExprId {
    fn render(&self, tree: &Tree) -> String {
        match &tree[*self].kind {
            Expr::Name(name, types) => generic(name, types, tree),
            Expr::This => "this".to_owned(),
            Expr::Base => "base".to_owned(),
            Expr::Literal(Literal::Integer(value)) => value.to_string(),
            Expr::Literal(Literal::Bool(value)) => value.to_string(),
            Expr::Literal(other) => format!("{other:?}").to_uppercase(),
            Expr::Declare(name, None) => format!("{name}:var"),
            Expr::Declare(name, ty) => format!("{name}:{}", ty.render(tree)),
            Expr::Member { target, name, type_arguments, is_conditional, .. } => {
                let name = generic(name, type_arguments, tree);
                format!("{}{}.{name}", target.render(tree), flag(*is_conditional, "?"))
            }
            Expr::Index { target, arguments, is_conditional } => {
                let arguments = commas(arguments, tree);
                format!("{}{}[{arguments}]", target.render(tree), flag(*is_conditional, "?"))
            }
            Expr::Call { callee, arguments } => {
                format!("{}({})", callee.render(tree), commas(arguments, tree))
            }
            Expr::New { ty, arguments, initializer } => {
                node!(tree; "new", ty, commas(arguments, tree), initializer)
            }
            Expr::Initializer(items) => format!("{{{}}}", commas(items, tree)),
            Expr::Slot(Some(name), _) => format!(".{name}"),
            Expr::Slot(None, keys) => format!(".[{}]", commas(keys, tree)),
            Expr::Collection { ty, sizes, items, is_expression } => {
                let kind = if *is_expression { "collection" } else { "array" };
                node!(tree; kind, ty, sizes.to_vec(), format!("[{}]", commas(items, tree)))
            }
            Expr::Spread(source) => node!(tree; "spread", source),
            Expr::Anonymous(members) => node!(tree; "anonymous", commas(members, tree)),
            Expr::Tuple(elements) => node!(tree; "tuple", commas(elements, tree)),
            Expr::With { value, members } => node!(tree; value, "with", commas(members, tree)),
            Expr::Assign { operator, target, value } => {
                node!(tree; target, format!("{operator:?}=").replace("Plain", ""), value)
            }
            Expr::Step { target, up } => node!(tree; if *up { "++" } else { "--" }, target),
            Expr::Not(operand) => node!(tree; "!", operand),
            Expr::Binary { operator, left, right } => node!(tree; left, operator, right),
            Expr::Conditional { condition, then, otherwise } => {
                node!(tree; condition, "?", then, ":", otherwise)
            }
            Expr::Cast(ty, value) => node!(tree; "cast", ty, value),
            Expr::Is(value, pattern) => node!(tree; value, "is", pattern),
            Expr::Switch { value, arms } => node!(tree; value, "switch", arms),
            Expr::Await(value) => node!(tree; "await", value),
            Expr::Throw(value) => node!(tree; "throw", value),
            Expr::Ref(value) => node!(tree; "ref", value),
            Expr::AddressOf(place) => node!(tree; "&", place),
            Expr::FromEnd(index) => node!(tree; "^", index),
            Expr::Lambda(function) => function.render(tree),
            Expr::NameOf(named) => node!(tree; "nameof", named),
            Expr::Interpolated(holes) => node!(tree; "$", holes),
            Expr::Other(operands) => node!(tree; "other", operands),
        }
    }
}
