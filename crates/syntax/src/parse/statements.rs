//! Statements.

use super::{Parsed, Parser};
use crate::ast::*;
use crate::lexer::Kind;

impl Parser<'_> {
    pub(super) fn statement(&mut self) -> Parsed<StatementId> {
        self.spanned(Self::statement_kind)
    }

    pub(super) fn block(&mut self) -> Parsed<StatementId> {
        self.spanned(Self::block_kind)
    }

    fn spanned(&mut self, parse: fn(&mut Self) -> Parsed<Stmt>) -> Parsed<StatementId> {
        let start = self.at;
        let kind = self.nested(parse)?;
        Ok(self.add_statement(kind, self.since(start)))
    }

    fn block_kind(&mut self) -> Parsed<Stmt> {
        self.expect(Kind::OpenBrace)?;
        let mut statements = Vec::new();
        while !matches!(self.kind(), Kind::CloseBrace | Kind::End) {
            statements.push(self.statement()?);
        }
        self.expect(Kind::CloseBrace)?;
        Ok(Stmt::Block(statements))
    }

    fn statement_kind(&mut self) -> Parsed<Stmt> {
        if self.kind() == Kind::OpenBrace {
            return self.block_kind();
        } else if self.eat(Kind::Semicolon) {
            return Ok(Stmt::Empty);
        } else if let Some(label) = self.label(Kind::Colon) {
            return Ok(Stmt::Labeled(label, self.statement()?));
        }
        let start = self.at;
        let is_await = matches!(self.peek_word(1), "foreach" | "using") && self.eat_word("await");
        let next = self.peek(1);
        let simple = match self.bump() {
            "if" => return self.if_statement(),
            "while" => {
                return Ok(Stmt::While {
                    condition: self.parenthesised()?,
                    body: self.statement()?,
                });
            }
            "for" => return self.for_statement(),
            "foreach" => return self.foreach(is_await),
            "switch" => return self.switch_statement(),
            "try" => return self.try_statement(),
            "lock" => {
                return Ok(Stmt::Lock { value: self.parenthesised()?, body: self.statement()? });
            }
            "using" if next == Kind::OpenParen => {
                let resource = self.resource()?;
                return Ok(Stmt::Using { resource, body: self.statement()?, is_await });
            }
            "fixed" => {
                return Ok(Stmt::Fixed { declaration: self.resource()?, body: self.statement()? });
            }
            "checked" | "unchecked" | "unsafe" if next == Kind::OpenBrace => {
                return Ok(Stmt::Block(vec![self.block()?]));
            }
            "using" => {
                self.locals(if is_await { LocalKind::AwaitUsing } else { LocalKind::Using })?
            }
            "do" => {
                let body = self.statement()?;
                self.expect_word("`while`")?;
                Stmt::Do { body, condition: self.parenthesised()? }
            }
            "return" => Stmt::Return(self.expression_before(Kind::Semicolon)?),
            "throw" => Stmt::Throw(self.expression_before(Kind::Semicolon)?),
            "yield" if self.eat_word("return") => Stmt::Yield(self.expression()?),
            "yield" if self.eat_word("break") => Stmt::YieldBreak,
            "break" => Stmt::Break(self.optional(|this| this.is_identifier(), Self::take_name)?),
            "continue" => {
                Stmt::Continue(self.optional(|this| this.is_identifier(), Self::take_name)?)
            }
            "goto" if self.eat_word("case") => Stmt::GotoCase(Some(self.expression()?)),
            "goto" if self.eat_word("default") => Stmt::GotoCase(None),
            "goto" => Stmt::Goto(self.take_name()?),
            _ => {
                self.at = start;
                return self.declaration_or_expression();
            }
        };
        self.expect(Kind::Semicolon)?;
        Ok(simple)
    }

    fn declaration_or_expression(&mut self) -> Parsed<Stmt> {
        let start = self.at;
        let kind = match self.after_declared_name() {
            Some(Kind::OpenParen | Kind::Less) => {
                self.skip_attributes();
                let header = self.header()?;
                return self.method(FunctionKind::LocalFunction, header, start).map(Stmt::Function);
            }
            // A script can end in `ready ? a : b` or `a * b + 1`.
            Some(Kind::Assign | Kind::Comma | Kind::Semicolon | Kind::Word | Kind::CloseBrace) => {
                self.locals(LocalKind::Plain)?
            }
            _ => Stmt::Expression(self.expression()?),
        };
        // The last expression of a script is its result, and has no semicolon.
        if self.kind() != Kind::End || self.depth > 1 {
            self.expect(Kind::Semicolon)?;
        }
        Ok(kind)
    }

    /// The token after the name, if a type and a name start here.
    fn after_declared_name(&self) -> Option<Kind> {
        let mut ahead = self.cursor;
        ahead.skip_attributes();
        if self.is_await() || self.is_query() || ahead.word() == "new" {
            return None;
        }
        ahead.modifiers();
        ahead.past_declaration().map(|end| end.kind())
    }

    /// A declaration of variables, without its semicolon.
    fn locals(&mut self, kind: LocalKind) -> Parsed<Stmt> {
        self.skip_attributes();
        let kind = if self.modifiers().is_const { LocalKind::Const } else { kind };
        let (ty, is_nullable) = (self.type_or_var()?, self.follows_nullable_type());
        let mut variables = Vec::new();
        while variables.is_empty() || self.eat(Kind::Comma) {
            let name = self.identifier()?;
            let variable = self.declare(name, ty.clone(), is_nullable);
            variables.push((variable, self.optional(|this| this.eat(Kind::Assign), Self::value)?));
        }
        Ok(Stmt::Local { variables, kind })
    }

    /// A declaration or an expression in the header of a `for`, a `using` or a `fixed`.
    fn header_statement(&mut self) -> Parsed<StatementId> {
        self.spanned(|this| match this.after_declared_name() {
            // `using (open ? stream : null)` declares nothing.
            Some(Kind::Assign | Kind::Comma | Kind::Semicolon) => this.locals(LocalKind::Plain),
            _ => this.expression().map(Stmt::Expression),
        })
    }

    fn resource(&mut self) -> Parsed<StatementId> {
        self.expect(Kind::OpenParen)?;
        let resource = self.header_statement()?;
        self.expect(Kind::CloseParen)?;
        Ok(resource)
    }

    fn expression_before(&mut self, end: Kind) -> Parsed<Option<ExprId>> {
        self.optional(|this| this.kind() != end, Self::expression)
    }

    fn if_statement(&mut self) -> Parsed<Stmt> {
        Ok(Stmt::If {
            condition: self.parenthesised()?,
            then: self.statement()?,
            otherwise: self.optional(|this| this.eat_word("else"), Self::statement)?,
        })
    }

    fn for_statement(&mut self) -> Parsed<Stmt> {
        self.expect(Kind::OpenParen)?;
        let init = self.list(Kind::Semicolon, Self::header_statement)?;
        let condition = self.expression_before(Kind::Semicolon)?;
        self.expect(Kind::Semicolon)?;
        let update = self.list(Kind::CloseParen, Self::expression)?;
        Ok(Stmt::For { init, condition, update, body: self.statement()? })
    }

    fn foreach(&mut self, is_await: bool) -> Parsed<Stmt> {
        self.expect(Kind::OpenParen)?;
        self.modifiers();
        let target = match self.past_declaration() {
            Some(_) => self.type_or_var().and_then(|ty| self.declarator(ty))?,
            None => self.deconstruction()?,
        };
        self.expect_word("`in`")?;
        let source = self.expression()?;
        self.expect(Kind::CloseParen)?;
        Ok(Stmt::Foreach { target, source, body: self.statement()?, is_await })
    }

    fn switch_statement(&mut self) -> Parsed<Stmt> {
        let value = self.expression()?;
        self.expect(Kind::OpenBrace)?;
        let mut sections = Vec::new();
        while !self.eat(Kind::CloseBrace) {
            let (mut pattern, mut guard) = (None, None);
            if !self.eat_word("default") {
                self.expect_word("`case`")?;
                (pattern, guard) = self.case().map(|(pattern, guard)| (Some(pattern), guard))?;
            }
            self.expect(Kind::Colon)?;
            let mut body = Vec::new();
            while !self.ends_section() {
                body.push(self.statement()?);
            }
            sections.push(Section { pattern, guard, body });
        }
        Ok(Stmt::Switch { value, sections })
    }

    fn ends_section(&self) -> bool {
        self.kind() == Kind::CloseBrace
            || self.word() == "case"
            || self.word() == "default" && self.peek(1) == Kind::Colon
    }

    fn try_statement(&mut self) -> Parsed<Stmt> {
        let body = self.block()?;
        let mut catches = Vec::new();
        while self.eat_word("catch") {
            let (mut ty, mut variable) = (None, None);
            if self.eat(Kind::OpenParen) {
                ty = Some(self.type_ref()?);
                variable =
                    self.optional(|this| this.is_identifier(), |this| this.declarator(ty.clone()))?;
                self.expect(Kind::CloseParen)?;
            }
            let filter = self.optional(|this| this.eat_word("when"), Self::parenthesised)?;
            catches.push(Catch { ty, variable, filter, body: self.block()? });
        }
        let finally = self.optional(|this| this.eat_word("finally"), Self::block)?;
        Ok(Stmt::Try { body, catches, finally })
    }
}
