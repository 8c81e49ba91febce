//! Lambdas, anonymous methods, and what they share with methods and local functions.

use super::headers::{Formal, Header, Modifiers};
use super::{Parsed, Parser};
use crate::ast::*;
use crate::lexer::Kind;
use crate::{Name, Passing, Span, TypeRef};

impl Function {
    pub(super) fn new(kind: FunctionKind, span: Span, body: Body) -> Self {
        Self {
            kind,
            name: Name::default(),
            span,
            type_parameters: Vec::new(),
            parameters: Vec::new(),
            return_type: None,
            initializer: None,
            body,
            is_async: false,
            is_static: false,
        }
    }
}

impl Parser<'_> {
    pub(super) fn lambda(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        self.skip_attributes();
        let mut header = Header { modifiers: self.lambda_modifiers(), ..Header::default() };
        if !self.is_lambda_parameters(self.cursor) {
            self.modifiers();
            header.ty = Some(self.type_ref()?);
        }
        header.parameters = match self.kind() {
            Kind::OpenParen => self.parameters(Kind::CloseParen, false)?,
            _ => vec![Formal { name: self.identifier()?, ..Formal::default() }],
        };
        self.expect(Kind::Arrow)?;
        let parameters = self.declare_parameters(&header.parameters);
        let body = match self.kind() {
            Kind::OpenBrace => Body::Block(self.block()?),
            _ => Body::Expression(self.assignment()?),
        };
        Ok(self.closure(FunctionKind::Lambda, header, parameters, body, start))
    }

    /// `async delegate (int x) { … }`, whose first word is at `start`.
    pub(super) fn anonymous_method(&mut self, start: usize) -> Parsed<ExprId> {
        self.at = start;
        let mut header = Header { modifiers: self.lambda_modifiers(), ..Header::default() };
        self.expect_word("`delegate`")?;
        if self.kind() == Kind::OpenParen {
            header.parameters = self.parameters(Kind::CloseParen, true)?;
        }
        let parameters = self.declare_parameters(&header.parameters);
        let body = Body::Block(self.block()?);
        Ok(self.closure(FunctionKind::AnonymousMethod, header, parameters, body, start))
    }

    fn lambda_modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::default();
        while self.is_lambda_modifier() {
            match self.bump() {
                "async" => modifiers.is_async = true,
                _ => modifiers.is_static = true,
            }
        }
        modifiers
    }

    fn closure(
        &mut self,
        kind: FunctionKind,
        header: Header,
        parameters: Vec<FunctionParameter>,
        body: Body,
        start: usize,
    ) -> ExprId {
        let function = self.headed(header, Function::new(kind, self.since(start), body));
        let function = self.add_function(Function { parameters, ..function });
        self.finish(Expr::Lambda(function), start)
    }

    /// The rest of the method, constructor or local function that starts at `start`.
    pub(super) fn method(
        &mut self,
        kind: FunctionKind,
        header: Header,
        start: usize,
    ) -> Parsed<FunctionId> {
        let parameters = self.declare_parameters(&header.parameters);
        let initializer = self.optional(
            |this| this.eat(Kind::Colon),
            |this| {
                let (colon, callee) = (this.at - 1, this.bump());
                this.constructor_call(if callee == "this" { Expr::This } else { Expr::Base }, colon)
            },
        )?;
        self.skip_constraints();
        let body = self.body()?;
        let function = self.headed(header, Function::new(kind, self.since(start), body));
        Ok(self.add_function(Function { parameters, initializer, ..function }))
    }

    /// The arguments of `: base(…)`, which starts at `start`.
    pub(super) fn constructor_call(&mut self, callee: Expr, start: usize) -> Parsed<ExprId> {
        if self.kind() != Kind::OpenParen {
            return Err(self.expected("`(`"));
        }
        let arguments = self.arguments()?;
        let callee = self.finish(callee, start);
        Ok(self.finish(Expr::Call { callee, arguments }, start))
    }

    fn headed(&self, header: Header, function: Function) -> Function {
        Function {
            name: self.name(header.name),
            type_parameters: header.type_parameters,
            return_type: header.ty,
            is_async: header.modifiers.is_async,
            is_static: header.modifiers.is_static,
            ..function
        }
    }

    /// A block, `=> value;` or `;`.
    pub(super) fn body(&mut self) -> Parsed<Body> {
        let body = match self.kind() {
            Kind::OpenBrace => return self.block().map(Body::Block),
            Kind::Semicolon => Body::None,
            _ if self.eat(Kind::Arrow) => Body::Expression(self.expression()?),
            _ => return Err(self.expected("`{`, `=>` or `;`")),
        };
        self.expect(Kind::Semicolon)?;
        Ok(body)
    }

    pub(super) fn declare_parameters(&mut self, formals: &[Formal]) -> Vec<FunctionParameter> {
        let named = formals.iter().filter(|formal| formal.name != Span::default());
        let declare = |formal: &Formal| FunctionParameter {
            declaration: self.declare(formal.name, formal.ty.clone(), formal.is_nullable),
            passing: formal.passing,
        };
        named.map(declare).collect()
    }

    /// A parameter that the text does not spell out, with an empty span.
    pub(super) fn implicit(
        &mut self,
        name: &str,
        ty: Option<TypeRef>,
        at: Span,
    ) -> FunctionParameter {
        let span = Span::new(at.start, at.start);
        let declaration = self.add_expression(Expr::Declare(name.into(), ty), span);
        FunctionParameter { declaration, passing: Passing::Value }
    }
}
