//! Assignments, conditionals, and binary and unary operators, by precedence.

use super::types::Position;
use super::{Context, Parsed, Parser};
use crate::ast::*;
use crate::lexer::Kind;

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Precedence {
    Coalesce,
    Or,
    And,
    BitOr,
    Xor,
    BitAnd,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    Switch,
    Range,
}

impl Parser<'_> {
    /// An expression that stands by itself, between brackets or as part of a statement.
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        self.within(Context { open_conditionals: 0, ..self.context }, Self::assignment)
    }

    /// An expression that ends the one around it, as the body of a lambda does.
    pub(super) fn assignment(&mut self) -> Parsed<ExprId> {
        self.nested(|this| {
            if this.is_lambda() {
                return this.lambda();
            }
            let start = this.at;
            let left = this.binary(&|_| true)?;
            let kind = match this.kind() {
                Kind::Question => this.conditional(left)?,
                Kind::Assign | Kind::MinusAssign | Kind::CompoundAssign => {
                    let operator = match this.bump() {
                        "=" => Assignment::Plain,
                        "+=" => Assignment::Add,
                        "-=" => Assignment::Subtract,
                        "??=" => Assignment::Coalesce,
                        _ => Assignment::Other,
                    };
                    Expr::Assign { operator, target: left, value: this.assignment()? }
                }
                _ => return Ok(left),
            };
            Ok(this.finish(kind, start))
        })
    }

    fn conditional(&mut self, condition: ExprId) -> Parsed<Expr> {
        self.at += 1;
        let open_conditionals = self.context.open_conditionals + 1;
        let then = self.within(Context { open_conditionals, ..self.context }, Self::assignment)?;
        self.expect(Kind::Colon)?;
        Ok(Expr::Conditional { condition, then, otherwise: self.assignment()? })
    }

    /// An expression whose operators are all at least as tight as `least`.
    pub(super) fn operand(&mut self, least: Precedence) -> Parsed<ExprId> {
        self.nested(|this| this.binary(&|precedence| precedence >= least))
    }

    fn binary(&mut self, takes: &dyn Fn(Precedence) -> bool) -> Parsed<ExprId> {
        let start = self.at;
        let mut left = match self.kind() {
            Kind::Range => self.range(None).map(|range| self.finish(range, start))?,
            _ => self.unary()?,
        };
        while let Some((precedence, length)) = self.operator().filter(|next| takes(next.0)) {
            self.deepen()?;
            let kind = match precedence {
                Precedence::Range => self.range(Some(left))?,
                Precedence::Switch if self.eat_word("with") => self.with(left)?,
                Precedence::Switch => self.switch_expression(left)?,
                Precedence::Relation if self.eat_word("is") => {
                    Expr::Is(left, self.pattern(Precedence::Shift)?)
                }
                Precedence::Relation if self.eat_word("as") => {
                    Expr::Cast(Some(self.type_in(Position::Operand)?), left)
                }
                _ => {
                    self.at += length;
                    let operator = self.since(self.at - length).of(self.code.text).into();
                    // `a ?? b ?? c` groups from the right.
                    let takes = |next| next > precedence || precedence == Precedence::Coalesce;
                    let right = self.nested(|this| this.binary(&takes))?;
                    Expr::Binary { operator, left, right }
                }
            };
            left = self.finish(kind, start);
        }
        Ok(left)
    }

    /// The binary operator here, and how many tokens it has.
    pub(super) fn operator(&self) -> Option<(Precedence, usize)> {
        let precedence = match self.kind() {
            Kind::Coalesce => Precedence::Coalesce,
            Kind::Or => Precedence::Or,
            Kind::And => Precedence::And,
            Kind::Bar => Precedence::BitOr,
            Kind::Caret => Precedence::Xor,
            Kind::Ampersand => Precedence::BitAnd,
            Kind::Equality => Precedence::Equality,
            kind @ (Kind::Less | Kind::Greater) if self.peek(1) == kind => {
                return Some((Precedence::Shift, if self.peek(2) == kind { 3 } else { 2 }));
            }
            Kind::Less | Kind::Greater | Kind::Comparison => Precedence::Relation,
            Kind::Plus | Kind::Minus => Precedence::Sum,
            Kind::Star | Kind::Divide => Precedence::Product,
            Kind::Range => Precedence::Range,
            Kind::Word => match self.word() {
                "is" | "as" => Precedence::Relation,
                "switch" | "with" if self.peek(1) == Kind::OpenBrace => Precedence::Switch,
                _ => return None,
            },
            _ => return None,
        };
        Some((precedence, 1))
    }

    fn range(&mut self, from: Option<ExprId>) -> Parsed<Expr> {
        self.at += 1;
        let to = self.optional(|this| this.starts_operand(this.at), Self::nested_unary)?;
        Ok(Expr::Other(from.into_iter().chain(to).collect()))
    }

    fn nested_unary(&mut self) -> Parsed<ExprId> {
        self.nested(Self::unary)
    }

    fn unary(&mut self) -> Parsed<ExprId> {
        use Kind::*;
        let start = self.at;
        let kind = match self.kind() {
            Bang | Tilde | Plus | Minus | Step | Star | Ampersand | Caret => {
                let operator = self.bump();
                let operand = self.nested_unary()?;
                match (operator, &self.tree[operand].kind) {
                    ("++" | "--", _) => Expr::Step { target: operand, up: operator == "++" },
                    ("!", _) => Expr::Not(operand),
                    ("&", _) => Expr::AddressOf(operand),
                    ("^", _) => Expr::FromEnd(operand),
                    ("-", &Expr::Literal(Literal::Integer(n))) => {
                        Expr::Literal(Literal::Integer(-n))
                    }
                    _ => Expr::Other(vec![operand]),
                }
            }
            OpenParen if self.is_cast() => {
                self.at += 1;
                let ty = self.type_ref()?;
                self.expect(CloseParen)?;
                Expr::Cast(Some(ty), self.nested_unary()?)
            }
            Word if self.is_await() => {
                self.at += 1;
                Expr::Await(self.nested_unary()?)
            }
            Word if self.eat_word("throw") => Expr::Throw(self.operand(Precedence::Coalesce)?),
            Word if self.eat_word("ref") => Expr::Ref(self.assignment()?),
            Word if self.is_query() => return self.query(),
            _ => return self.postfix(),
        };
        Ok(self.finish(kind, start))
    }
}
