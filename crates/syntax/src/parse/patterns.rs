//! Patterns, and the `switch` expression. A pattern is flattened to its variables and constants.

use super::operators::Precedence;
use super::types::Position;
use super::{Context, Parsed, Parser};
use crate::TypeRef;
use crate::ast::*;
use crate::keywords::is_query_keyword;
use crate::lexer::Kind;

impl Parser<'_> {
    /// What follows the value in `value switch { … }`.
    pub(super) fn switch_expression(&mut self, value: ExprId) -> Parsed<Expr> {
        self.at += 2;
        let arms = self.list(Kind::CloseBrace, |this| {
            let mut arm_arrow = this.at;
            while !matches!(this.code.kind(arm_arrow), Kind::Arrow | Kind::CloseBrace | Kind::End) {
                arm_arrow = this.code.after(arm_arrow);
            }
            let (pattern, guard) =
                this.within(Context { arm_arrow, ..this.context }, Self::case)?;
            this.expect(Kind::Arrow)?;
            Ok(Arm { pattern, guard, value: this.expression()? })
        })?;
        Ok(Expr::Switch { value, arms })
    }

    /// A pattern and its `when`.
    pub(super) fn case(&mut self) -> Parsed<(Pattern, Option<ExprId>)> {
        let pattern = self.pattern(Precedence::Coalesce)?;
        // The colon of `case 1 when a?[0] == b:` is spoken for.
        let context = Context { open_conditionals: 1, ..self.context };
        let guard = |this: &mut Self| this.within(context, Self::assignment);
        Ok((pattern, self.optional(|this| this.eat_word("when"), guard)?))
    }

    /// The constants in it have no operator looser than `least`: `x is 1 || y`, but `case A | B:`.
    pub(super) fn pattern(&mut self, least: Precedence) -> Parsed<Pattern> {
        let start = self.at;
        let mut pattern = Pattern::default();
        pattern.whole = self.combined_pattern(least, &mut pattern)?;
        let code = self.code;
        pattern.is_null = match (self.at - start, code.word(start), code.word(start + 1)) {
            (1, "null", _) => Some(true),
            (2, "not", "null") => Some(false),
            (2 | 3, "", "") if code.kind(start) == Kind::OpenBrace => Some(false),
            _ => None,
        };
        Ok(pattern)
    }

    /// Patterns joined by `and` and `or`. Gives the variable that names the whole value.
    fn combined_pattern(&mut self, least: Precedence, all: &mut Pattern) -> Parsed<Option<ExprId>> {
        self.nested(|this| {
            let start = this.at;
            loop {
                while this.word() == "not" && this.starts_pattern(this.at + 1) {
                    this.at += 1;
                }
                let is_alone = this.at == start;
                let named = this.primary_pattern(least, all)?;
                if !this.eat_word("and") && !this.eat_word("or") {
                    return Ok(named.filter(|_| is_alone));
                }
            }
        })
    }

    fn starts_pattern(&self, at: usize) -> bool {
        use Kind::*;
        self.code.starts_expression(at)
            || matches!(self.code.kind(at), OpenBrace | Less | Greater | Comparison)
    }

    fn primary_pattern(&mut self, least: Precedence, all: &mut Pattern) -> Parsed<Option<ExprId>> {
        let mut ty = None;
        match self.kind() {
            Kind::Less | Kind::Greater | Kind::Comparison => {
                self.at += 1;
                return self.constant(Precedence::Shift, all);
            }
            Kind::Range => {
                self.at += 1;
                if self.starts_pattern(self.at) {
                    self.combined_pattern(least, all)?;
                }
                return Ok(None);
            }
            Kind::OpenBrace | Kind::OpenBracket => {}
            Kind::OpenParen if !self.is_parenthesised_constant(least) => {
                if self.code.kind(self.code.after(self.at)) == Kind::OpenBracket {
                    ty = Some(self.type_in(Position::Operand)?);
                }
            }
            Kind::Word if self.word() == "_" && !self.is_designation(self.at + 1) => {
                self.at += 1;
                return Ok(None);
            }
            Kind::Word if self.peek(1) == Kind::OpenParen && self.eat_word("var") => {
                return self.pattern_designation(None, all).map(|_| None);
            }
            Kind::Word if self.is_type_pattern() => {
                ty = Some(self.type_in(Position::Operand)?).filter(|ty| ty.name != "var");
            }
            _ => return self.constant(least, all),
        }
        for (open, close) in [
            (Kind::OpenParen, Kind::CloseParen),
            (Kind::OpenBracket, Kind::CloseBracket),
            (Kind::OpenBrace, Kind::CloseBrace),
        ] {
            if self.eat(open) {
                all.is_recursive = true;
                self.list(close, |this| this.subpattern(all))?;
            }
        }
        if self.is_designation(self.at) { self.pattern_designation(ty, all) } else { Ok(None) }
    }

    fn constant(&mut self, least: Precedence, all: &mut Pattern) -> Parsed<Option<ExprId>> {
        all.constants.push(self.operand(least)?);
        Ok(None)
    }

    /// What comes before the colon in `{ A.B: 1 }` names a property, not a variable.
    fn subpattern(&mut self, all: &mut Pattern) -> Parsed<()> {
        let mut ahead = self.cursor;
        while ahead.eat(Kind::Word) && ahead.eat(Kind::Dot) {}
        if ahead.eat(Kind::Colon) {
            self.cursor = ahead;
        }
        self.combined_pattern(Precedence::Coalesce, all).map(|_| ())
    }

    fn pattern_designation(
        &mut self,
        ty: Option<TypeRef>,
        all: &mut Pattern,
    ) -> Parsed<Option<ExprId>> {
        if self.eat(Kind::OpenParen) {
            let part = |this: &mut Self| this.pattern_designation(None, all);
            return self.nested(|this| this.list(Kind::CloseParen, part)).map(|_| None);
        }
        if self.eat_word("_") {
            return Ok(None);
        }
        let variable = self.declarator(ty)?;
        all.variables.push(variable);
        Ok(Some(variable))
    }

    fn is_designation(&self, at: usize) -> bool {
        self.code.is_identifier(at)
            && !self.joins_patterns(at)
            && !(self.context.in_query && is_query_keyword(self.code.word(at)))
    }

    /// A bare name may be a type or a constant. It is read as a constant, but for `x is A.B`.
    fn is_type_pattern(&self) -> bool {
        let Some(end) = self.past_type(Position::Operand) else { return false };
        match end.kind() {
            // `int.MaxValue`
            Kind::Dot => false,
            Kind::OpenParen => self.word() != "nameof",
            Kind::OpenBrace => true,
            Kind::Plus | Kind::Minus | Kind::Star | Kind::Divide => false,
            _ if self.is_designation(end.at) || !self.code.is_identifier(end.at - 1) => true,
            _ => {
                let is_alone = self.code.word(self.at - 1) == "is" && !self.joins_patterns(end.at);
                is_alone && end.at > self.at + 1
            }
        }
    }

    /// `(int)Color.Red` and `(1 + 2) * 3`, but not `(A or B)` or `(a, b) pair`.
    fn is_parenthesised_constant(&mut self, least: Precedence) -> bool {
        let (start, after) = (self.at, self.code.after(self.at));
        let is_tuple = self
            .code
            .cursor(start + 1)
            .past_type(Position::Declaration)
            .is_some_and(|end| end.code.kind(end.at - 1) == Kind::CloseParen);
        self.at = after;
        let goes_on = self.operator().is_some_and(|next| next.0 >= least);
        self.at = start;
        goes_on || !is_tuple && self.is_cast()
    }
}
