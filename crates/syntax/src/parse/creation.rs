//! New objects, arrays and collections, and their initialisers.

use super::types::Position;
use super::{Parsed, Parser};
use crate::TypeRef;
use crate::ast::*;
use crate::lexer::Kind;

impl Parser<'_> {
    /// What follows `new` or `stackalloc`.
    pub(super) fn creation(&mut self) -> Parsed<Expr> {
        // `new (int, int)[2]` and `new (int, int)?()` name a type, and `new(a, b)` does not.
        let is_tuple_type = matches!(self.kind_after_group(), Kind::OpenBracket | Kind::Question)
            && self.past_type(Position::Declaration).is_some_and(|end| {
                matches!(end.kind(), Kind::OpenBracket | Kind::OpenParen | Kind::OpenBrace)
                    || self.code.kind(end.at - 1) == Kind::CloseBracket
            });
        let ty = match self.kind() {
            Kind::OpenBrace => return self.named_values().map(Expr::Anonymous),
            Kind::OpenBracket => None,
            Kind::OpenParen if !is_tuple_type => None,
            _ => Some(self.type_ref()?),
        };
        if self.kind() == Kind::OpenBracket || self.code.kind(self.at - 1) == Kind::CloseBracket {
            return self.array(ty);
        }
        let arguments = match self.kind() {
            Kind::OpenParen => self.arguments()?,
            Kind::OpenBrace => Vec::new(),
            _ => return Err(self.expected("`(`, `[` or `{`")),
        };
        let initializer = self.optional(|this| this.kind() == Kind::OpenBrace, Self::value)?;
        Ok(Expr::New { ty, arguments, initializer })
    }

    /// What follows the type in `new int[2][] { … }`, or `new` in `new[] { … }`.
    fn array(&mut self, mut ty: Option<TypeRef>) -> Parsed<Expr> {
        let mut sizes = Vec::new();
        while self.is_rank(0) || sizes.is_empty() && self.kind() == Kind::OpenBracket {
            self.deepen()?;
            if self.is_rank(0) {
                self.skip();
            } else {
                self.at += 1;
                sizes = self.list(Kind::CloseBracket, Self::expression)?;
            }
            ty = ty.map(|element| TypeRef::generic("Array", vec![element]));
            self.at += usize::from(self.kind() == Kind::Question && self.is_rank(1));
        }
        let items = self.optional(
            |this| this.eat(Kind::OpenBrace),
            |this| this.list(Kind::CloseBrace, Self::value),
        )?;
        Ok(Expr::Collection {
            ty,
            sizes: sizes.into(),
            items: items.unwrap_or_default(),
            is_expression: false,
        })
    }

    /// `[with(capacity), first, ..rest]`
    pub(super) fn collection(&mut self) -> Parsed<Expr> {
        self.at += 1;
        let mut sizes = Vec::new();
        if self.peek(1) == Kind::OpenParen && self.eat_word("with") {
            sizes.extend(self.arguments()?.iter().map(|argument| argument.value));
            self.eat(Kind::Comma);
        }
        let items = self.list(Kind::CloseBracket, |this| {
            let start = this.at;
            if !this.eat(Kind::Range) {
                return this.expression();
            }
            let source = this.expression()?;
            Ok(this.finish(Expr::Spread(source), start))
        })?;
        Ok(Expr::Collection { ty: None, sizes: sizes.into(), items, is_expression: true })
    }

    /// An expression, or the `{ … }` that may stand for one in a declaration or an initialiser.
    pub(super) fn value(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        if !self.eat(Kind::OpenBrace) {
            return self.expression();
        }
        let items = self.nested(|this| this.list(Kind::CloseBrace, Self::initializer_item))?;
        Ok(self.finish(Expr::Initializer(items), start))
    }

    /// In `new Point { x = x }` the first `x` is a member, whatever variables are in scope.
    fn initializer_item(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        let slot = match self.kind() {
            _ if self.kind_after_group() != Kind::Assign => return self.value(),
            Kind::Word => Expr::Slot(Some(self.take_name()?), vec![]),
            Kind::OpenBracket => Expr::Slot(None, self.arguments()?),
            _ => return self.value(),
        };
        let target = self.finish(slot, start);
        self.at += 1;
        let value = self.nested(Self::value)?;
        Ok(self.finish(Expr::Assign { operator: Assignment::Plain, target, value }, start))
    }

    /// What follows `with`.
    pub(super) fn with(&mut self, value: ExprId) -> Parsed<Expr> {
        Ok(Expr::With { value, members: self.named_values()? })
    }

    /// `{ A = a, b }`
    fn named_values(&mut self) -> Parsed<Vec<Argument>> {
        self.expect(Kind::OpenBrace)?;
        self.list(Kind::CloseBrace, |this| {
            let name = this.label(Kind::Assign);
            Ok(Argument { name, ..Argument::plain(this.value()?) })
        })
    }
}
