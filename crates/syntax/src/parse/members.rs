//! Whole members: each gives a tree with one root for every piece of code that it has.

use super::headers::{Form, Header};
use super::{Parsed, Parser};
use crate::ast::*;
use crate::cursor::Code;
use crate::lexer::Kind;
use crate::outline::{Member, MemberKind};
use crate::{Name, Parameter, Span, TypeRef};

/// Parses `code`, the tokens of `member`, which end at `end`. Those of a primary constructor go on
/// with the fields and properties of its type. `receiver` is that of an `extension` block.
pub(crate) fn member(
    code: Code,
    member: &Member,
    end: u32,
    receiver: Option<&Parameter>,
) -> Parsed<Tree> {
    let mut parser = Parser::new(code);
    let span = Span::new(member.span.start, end);
    match member.kind {
        MemberKind::TopLevel => parser.top_level(span)?,
        MemberKind::PrimaryConstructor => parser.primary_constructor(member, span)?,
        _ => parser.declaration()?,
    }
    parser.expect(Kind::End)?;
    if let Some(receiver) = receiver {
        for root in parser.tree.roots.clone() {
            let first = parser.implicit(&receiver.name, Some(receiver.ty.clone()), member.name);
            parser.tree.functions[root.index()].parameters.insert(0, first);
        }
    }
    Ok(parser.tree)
}

/// A field or property that is given a value where it is declared.
struct Initialised {
    name: Name,
    value: ExprId,
    /// Of the value as it is written, with any parentheses.
    span: Span,
}

impl Parser<'_> {
    fn declaration(&mut self) -> Parsed<()> {
        let start = self.at;
        let header = self.header()?;
        let kind = match header.form {
            Form::Method => FunctionKind::Method,
            Form::Constructor => FunctionKind::Constructor,
            Form::Value => return self.field_or_property(&header),
        };
        let method = self.method(kind, header, start)?;
        self.tree.roots.push(method);
        Ok(())
    }

    fn field_or_property(&mut self, header: &Header) -> Parsed<()> {
        let first_root = self.tree.roots.len();
        if self.kind() == Kind::Arrow {
            return self.accessor(header, "get", self.at);
        }
        if self.eat(Kind::OpenBrace) {
            while !self.eat(Kind::CloseBrace) {
                let start = self.at;
                self.skip_attributes();
                self.modifiers();
                if !matches!(self.word(), "get" | "set" | "init" | "add" | "remove") {
                    return Err(self.expected("an accessor"));
                }
                let keyword = self.bump();
                self.accessor(header, keyword, start)?;
            }
        }
        let accessors = self.tree.roots.split_off(first_root);
        for Initialised { name, value, span } in self.initial_values(header)? {
            let function = Function::new(FunctionKind::Initializer, span, Body::Expression(value));
            self.add_root(Function { name, return_type: header.ty.clone(), ..function });
        }
        self.tree.roots.extend(accessors);
        Ok(())
    }

    fn accessor(&mut self, property: &Header, keyword: &str, start: usize) -> Parsed<()> {
        let mut parameters = self.declare_parameters(&property.parameters);
        let is_bare = self.at == start;
        let body = self.body()?;
        let span = self.code.span(start, self.at - usize::from(is_bare));
        let mut function = Function::new(FunctionKind::Accessor, span, body);
        if keyword == "get" {
            function.return_type = property.ty.clone();
        } else {
            parameters.push(self.implicit("value", property.ty.clone(), span));
        }
        self.add_root(Function { name: keyword.into(), parameters, ..function });
        Ok(())
    }

    /// What follows the first name of a field, or the accessors of a property.
    fn initial_values(&mut self, header: &Header) -> Parsed<Vec<Initialised>> {
        let mut values = Vec::new();
        if self.code.kind(self.at - 1) == Kind::CloseBrace && self.kind() != Kind::Assign {
            return Ok(values);
        }
        let mut name = header.name;
        loop {
            // `fixed byte buffer[16];`
            self.skip_attributes();
            if self.eat(Kind::Assign) {
                let (start, value) = (self.at, self.value()?);
                values.push(Initialised { name: self.name(name), value, span: self.since(start) });
            }
            if !self.eat(Kind::Comma) {
                return self.expect(Kind::Semicolon).map(|()| values);
            }
            name = self.identifier()?;
        }
    }

    /// The constructor that the compiler makes: the base call, then each initialiser.
    fn primary_constructor(&mut self, member: &Member, span: Span) -> Parsed<()> {
        self.at = self.code.tokens.partition_point(|token| token.span.start < member.name.start);
        let header = self.header()?;
        let parameters = self.declare_parameters(&header.parameters);
        let mut initializer = None;
        if self.eat(Kind::Colon) {
            let start = self.at;
            self.type_ref()?;
            let call = |this: &mut Self| this.constructor_call(Expr::Base, start);
            initializer = self.optional(|this| this.kind() == Kind::OpenParen, call)?;
        }
        self.at = self.code.tokens.partition_point(|token| token.span.start < member.span.end);
        let mut statements = Vec::new();
        while self.kind() != Kind::End {
            self.assign_initial_values(&mut statements)?;
        }
        let body = Body::Block(self.add_statement(Stmt::Block(statements), span));
        let function = Function::new(FunctionKind::Constructor, span, body);
        self.add_root(Function { parameters, initializer, ..function });
        Ok(())
    }

    /// Reads one field or property as the statements `this.Name = value;`.
    fn assign_initial_values(&mut self, statements: &mut Vec<StatementId>) -> Parsed<()> {
        let start = self.at;
        let header = self.header()?;
        if self.kind() == Kind::OpenBrace {
            self.skip();
        }
        for Initialised { name, value, .. } in self.initial_values(&header)? {
            let this = self.finish(Expr::This, start);
            let target = self.finish(Expr::member(this, name, self.since(start)), start);
            let assign = Expr::Assign { operator: Assignment::Plain, target, value };
            let assign = self.finish(assign, start);
            statements.push(self.add_statement(Stmt::Expression(assign), self.since(start)));
        }
        Ok(())
    }

    /// The statements of a program. A script may have properties and events among them.
    fn top_level(&mut self, span: Span) -> Parsed<()> {
        let mut statements = Vec::new();
        while self.kind() != Kind::End {
            let mut ahead = self.cursor;
            ahead.skip_attributes();
            let declared = ahead;
            ahead.modifiers();
            let is_property = |kind| matches!(kind, Kind::OpenBrace | Kind::Arrow);
            if ahead.word() == "event"
                || !self.is_await()
                    && ahead.past_declaration().is_some_and(|end| is_property(end.kind()))
            {
                self.cursor = declared;
                self.declaration()?;
            } else {
                statements.push(self.statement()?);
            }
        }
        let body = Body::Block(self.add_statement(Stmt::Block(statements), span));
        let ty = TypeRef::generic("Array", vec![TypeRef::named("string")]);
        let parameters = vec![self.implicit("args", Some(ty), span)];
        let function = Function { parameters, ..Function::new(FunctionKind::TopLevel, span, body) };
        let main = self.add_function(function);
        self.tree.roots.insert(0, main);
        Ok(())
    }

    fn add_root(&mut self, function: Function) {
        let id = self.add_function(function);
        self.tree.roots.push(id);
    }
}
