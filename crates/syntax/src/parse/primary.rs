//! Names, literals, parentheses, and the member accesses, calls and indexes that follow them.

use super::{Parsed, Parser};
use crate::ast::*;
use crate::keywords::is_predefined_type;
use crate::lexer::Kind;
use crate::{Passing, TypeRef, name_of};

impl Parser<'_> {
    pub(super) fn postfix(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        let mut target = self.primary()?;
        loop {
            let is_conditional = self.kind() == Kind::Question && self.is_conditional_access();
            self.at += usize::from(is_conditional);
            let kind = match self.kind() {
                Kind::Dot => {
                    self.at += 1;
                    let first = self.at;
                    let name = self.take_name()?;
                    let type_arguments = self.generic_arguments();
                    let name_span = self.since(first);
                    Expr::Member { target, name, name_span, type_arguments, is_conditional }
                }
                Kind::OpenParen => {
                    let is_nameof = self.at == start + 1 && self.code.word(start) == "nameof";
                    match self.arguments()? {
                        named if is_nameof && named.len() == 1 => Expr::NameOf(named[0].value),
                        arguments => Expr::Call { callee: target, arguments },
                    }
                }
                Kind::OpenBracket => {
                    Expr::Index { target, arguments: self.arguments()?, is_conditional }
                }
                Kind::Step => Expr::Step { target, up: self.bump() == "++" },
                Kind::Bang => {
                    self.at += 1;
                    continue;
                }
                _ => return Ok(target),
            };
            self.deepen()?;
            target = self.finish(kind, start);
        }
    }

    fn primary(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        let kind = match self.kind() {
            Kind::Word => return self.word_expression(),
            Kind::OpenParen if self.is_deconstruction(start) => return self.deconstruction(),
            Kind::OpenParen => {
                let elements = self.arguments()?;
                match elements[..] {
                    [] => return Err(self.code.cursor(start + 1).expected("an expression")),
                    [Argument { value, .. }] => return Ok(value),
                    _ => Expr::Tuple(elements),
                }
            }
            Kind::OpenBracket => self.collection()?,
            Kind::Number => number(self.bump()),
            Kind::Char => {
                self.at += 1;
                Expr::Literal(Literal::Char)
            }
            Kind::String => {
                self.at += 1;
                self.at += usize::from(matches!(self.word(), "u8" | "U8"));
                Expr::Literal(Literal::String)
            }
            Kind::Interpolated => self.interpolated()?,
            _ => return Err(self.expected("an expression")),
        };
        Ok(self.finish(kind, start))
    }

    fn word_expression(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        let word = self.bump();
        let kind = match word {
            "this" => Expr::This,
            "base" => Expr::Base,
            "null" => Expr::Literal(Literal::Null),
            "true" | "false" => Expr::Literal(Literal::Bool(word == "true")),
            "new" | "stackalloc" => self.creation()?,
            "default" if self.kind() != Kind::OpenParen => Expr::Literal(Literal::Default),
            "default" | "typeof" | "sizeof" => {
                self.expect(Kind::OpenParen)?;
                self.type_ref()?;
                self.expect(Kind::CloseParen)?;
                if word == "default" {
                    Expr::Literal(Literal::Default)
                } else {
                    Expr::Other(vec![])
                }
            }
            "checked" | "unchecked" | "unsafe" => return self.parenthesised(),
            "__makeref" => Expr::AddressOf(self.parenthesised()?),
            "__refvalue" if self.eat(Kind::OpenParen) => {
                let value = self.expression()?;
                self.eat(Kind::Comma);
                let ty = self.type_ref()?;
                self.expect(Kind::CloseParen)?;
                Expr::Cast(Some(ty), value)
            }
            "var" if self.is_deconstruction(self.at) => return self.designation(),
            "delegate" | "static" => return self.anonymous_method(start),
            "async" if matches!(self.word(), "delegate" | "static") => {
                return self.anonymous_method(start);
            }
            _ if self.code.is_identifier(start) => {
                Expr::Name(name_of(word), self.generic_arguments())
            }
            _ if is_predefined_type(word) && self.kind() == Kind::Dot => {
                Expr::Name(word.into(), Vec::new())
            }
            _ => return Err(self.code.cursor(start).expected("an expression")),
        };
        Ok(self.finish(kind, start))
    }

    pub(super) fn parenthesised(&mut self) -> Parsed<ExprId> {
        self.expect(Kind::OpenParen)?;
        let value = self.expression()?;
        self.expect(Kind::CloseParen)?;
        Ok(value)
    }

    fn generic_arguments(&mut self) -> Vec<TypeRef> {
        let is_generic = self.kind() == Kind::Less && self.is_type_arguments();
        is_generic.then(|| self.type_arguments()).flatten().unwrap_or_default()
    }

    fn interpolated(&mut self) -> Parsed<Expr> {
        let mut holes = Vec::new();
        self.at += 1;
        while self.eat(Kind::OpenParen) {
            holes.push(self.expression()?);
            // The width in `{value,8}` is a constant.
            self.optional(|this| this.eat(Kind::Comma), Self::expression)?;
            self.expect(Kind::CloseParen)?;
        }
        self.expect(Kind::InterpolatedEnd)?;
        Ok(Expr::Interpolated(holes))
    }

    /// Reads the list that opens here, in round or square brackets.
    pub(super) fn arguments(&mut self) -> Parsed<Vec<Argument>> {
        let is_round = self.kind() == Kind::OpenParen;
        self.at += 1;
        self.list(if is_round { Kind::CloseParen } else { Kind::CloseBracket }, Self::argument)
    }

    fn argument(&mut self) -> Parsed<Argument> {
        let name = self.label(Kind::Colon);
        let passing = match self.word() {
            // `Take(ref int (ref int x) => ref x)`
            "ref" if !self.is_lambda() || self.peek(2) == Kind::Arrow => Passing::Ref,
            "out" => Passing::Out,
            _ => Passing::Value,
        };
        self.at += usize::from(passing != Passing::Value || self.word() == "in");
        let value = match passing {
            Passing::Out => self.declaration_or(Self::expression)?,
            _ => self.expression()?,
        };
        Ok(Argument { name, passing, value })
    }

    /// Reads `name:` or `Name =`, if that is here.
    pub(super) fn label(&mut self, mark: Kind) -> Option<crate::Name> {
        (self.peek(1) == mark && self.is_identifier()).then(|| {
            let name = name_of(self.bump());
            self.at += 1;
            name
        })
    }

    /// The `int x` of `out int x` and of `(int x, y) = point`, or else whatever `other` reads.
    fn declaration_or(&mut self, other: fn(&mut Self) -> Parsed<ExprId>) -> Parsed<ExprId> {
        let mut ahead = self.cursor;
        ahead.at += usize::from(ahead.word() == "scoped" && ahead.code.is_modifier(ahead.at));
        let is_end = |kind| matches!(kind, Kind::Comma | Kind::CloseParen);
        if !ahead.past_declaration().is_some_and(|end| is_end(end.kind())) {
            return other(self);
        }
        self.cursor = ahead;
        let ty = self.type_or_var()?;
        self.declarator(ty)
    }

    /// `(var a, b, (int c, _))` or `var (a, b)`, before a `=` or the `in` of a `foreach`.
    pub(super) fn deconstruction(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        if self.peek(1) == Kind::OpenParen && self.eat_word("var") {
            return self.designation();
        }
        if self.kind() != Kind::OpenParen {
            return self.expression();
        }
        self.at += 1;
        let elements = self.nested(|this| {
            this.list(Kind::CloseParen, |this| {
                let name = this.label(Kind::Colon);
                let is_nested = matches!(this.kind_after_group(), Kind::Comma | Kind::CloseParen)
                    || this.word() == "var";
                let other = if is_nested { Self::deconstruction } else { Self::expression };
                Ok(Argument { name, ..Argument::plain(this.declaration_or(other)?) })
            })
        })?;
        match elements[..] {
            [Argument { value, .. }] => Ok(value),
            _ => Ok(self.finish(Expr::Tuple(elements), start)),
        }
    }

    /// A name that is declared with no type, or a tuple of them.
    fn designation(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        if !self.eat(Kind::OpenParen) {
            return self.declarator(None);
        }
        let part = |this: &mut Self| this.designation().map(Argument::plain);
        let parts = self.nested(|this| this.list(Kind::CloseParen, part))?;
        Ok(self.finish(Expr::Tuple(parts), start))
    }
}

fn number(written: &str) -> Expr {
    let is_real = !written.contains(['x', 'X'])
        && written.contains(['.', 'e', 'E', 'f', 'F', 'd', 'D', 'm', 'M']);
    match written.parse().or_else(|_| written.replace('_', "").parse()) {
        Ok(value) => Expr::Literal(Literal::Integer(value)),
        Err(_) if is_real => Expr::Literal(Literal::Real),
        Err(_) => Expr::Other(Vec::new()),
    }
}
