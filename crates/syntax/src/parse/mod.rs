//! Parses one member by recursive descent, straight into its [`Tree`].
//!
//! The parser never goes back: where C# is ambiguous it looks ahead, and since brackets are paired,
//! it steps over a group at once. It stops at the first error, so every loop either takes a token
//! or ends.

mod ambiguities;
mod creation;
mod functions;
mod headers;
mod members;
mod operators;
mod patterns;
mod primary;
mod queries;
mod statements;
mod types;

use std::fmt;
use std::ops::{Deref, DerefMut};

pub use self::headers::{Attribute, Modifiers, Operator};
pub(crate) use self::headers::{Formal, Header};
pub(crate) use self::members::member;
use crate::ast::*;
use crate::cursor::{Code, Cursor};
use crate::lexer::{self, Kind};
use crate::{Name, Span, TypeRef, name_of};

/// Statements and expressions nested deeper than this are refused, so that every walk of a tree
/// fits on the stack. A chain of calls or operators is as deep as it is long.
pub const MAX_DEPTH: u32 = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseError {
    /// What should have come, and the token that came instead.
    Expected(&'static str, Span),
    TooDeep(Span),
}

pub(crate) type Parsed<T> = Result<T, ParseError>;

impl ParseError {
    pub fn span(self) -> Span {
        let (Self::Expected(_, span) | Self::TooDeep(span)) = self;
        span
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Expected(what, _) => write!(f, "a syntax error: expected {what}"),
            Self::TooDeep(_) => write!(f, "the limit of {MAX_DEPTH} levels of nesting"),
        }
    }
}

/// Whether `text` is one C# expression.
pub(crate) fn is_expression(text: &str) -> bool {
    let tokens = lexer::code(text, [(0..text.len()).into()]);
    let mut parser = Parser::new(Code { text, tokens: &tokens });
    parser.expression().is_ok() && parser.kind() == Kind::End
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    tree: Tree,
    /// How many nodes are around the current one.
    depth: u32,
    /// How deep the deepest node lies of those within the current one.
    deepest: u32,
    context: Context,
}

/// What an ambiguous token means here.
#[derive(Clone, Copy, Default)]
struct Context {
    /// The conditionals whose `:` is still to come, within the innermost brackets.
    open_conditionals: usize,
    /// The index of the `=>` that ends the pattern and guard of a `switch` arm.
    arm_arrow: usize,
    in_query: bool,
}

impl<'a> Deref for Parser<'a> {
    type Target = Cursor<'a>;

    fn deref(&self) -> &Cursor<'a> {
        &self.cursor
    }
}

impl DerefMut for Parser<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cursor
    }
}

impl<'a> Parser<'a> {
    fn new(code: Code<'a>) -> Self {
        let expressions = Vec::with_capacity(code.tokens.len() / 2);
        let tree = Tree { expressions, ..Tree::default() };
        Self { cursor: code.cursor(0), tree, depth: 0, deepest: 0, context: Context::default() }
    }

    fn name(&self, span: Span) -> Name {
        name_of(span.of(self.code.text))
    }

    fn take_name(&mut self) -> Parsed<Name> {
        self.identifier().map(|name| self.name(name))
    }

    /// Adds the expression that runs from the token at `start` to here.
    fn finish(&mut self, kind: Expr, start: usize) -> ExprId {
        self.add_expression(kind, self.since(start))
    }

    fn add_expression(&mut self, kind: Expr, span: Span) -> ExprId {
        self.tree.expressions.push(Expression { kind, span });
        ExprId(self.tree.expressions.len() as u32 - 1)
    }

    fn add_statement(&mut self, kind: Stmt, span: Span) -> StatementId {
        self.tree.statements.push(Statement { kind, span });
        StatementId(self.tree.statements.len() as u32 - 1)
    }

    fn add_function(&mut self, function: Function) -> FunctionId {
        self.tree.functions.push(function);
        FunctionId(self.tree.functions.len() as u32 - 1)
    }

    fn declare(&mut self, name: Span, ty: Option<TypeRef>, is_nullable: bool) -> ExprId {
        let id = self.add_expression(Expr::Declare(self.name(name), ty), name);
        self.tree.nullable.extend(is_nullable.then_some(id));
        id
    }

    /// Reads a name, and declares it.
    fn declarator(&mut self, ty: Option<TypeRef>) -> Parsed<ExprId> {
        let (is_nullable, name) = (self.follows_nullable_type(), self.identifier()?);
        Ok(self.declare(name, ty, is_nullable))
    }

    /// Reads items with commas between them, and then `close`. A comma may follow the last.
    fn list<T>(
        &mut self,
        close: Kind,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while self.kind() != close {
            items.push(item(self)?);
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(close)?;
        Ok(items)
    }

    /// Runs `parse` if `is_there`.
    fn optional<T>(
        &mut self,
        is_there: impl FnOnce(&mut Self) -> bool,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        if is_there(self) { parse(self).map(Some) } else { Ok(None) }
    }

    fn within<T>(&mut self, context: Context, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let parsed = parse(self);
        self.context = outer;
        parsed
    }

    /// Runs `parse` one level further down.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.deepest, self.depth);
        self.depth += 1;
        self.deepen()?;
        let parsed = parse(self)?;
        self.depth -= 1;
        self.deepest = self.deepest.max(outer);
        Ok(parsed)
    }

    /// Notes that a new node goes on top of what was parsed at this level, as `.c` does in `a.b.c`.
    fn deepen(&mut self) -> Parsed<()> {
        self.deepest += 1;
        match self.deepest > MAX_DEPTH {
            true => Err(ParseError::TooDeep(self.since(self.at))),
            false => Ok(()),
        }
    }
}
