//! What comes before the body of a member, a local function or a lambda.

use std::ops::Range;

use super::Parsed;
use super::types::Position;
use crate::cursor::Cursor;
use crate::lexer::Kind;
use crate::{Name, Passing, Span, TypeRef, name_of};

#[derive(Default)]
pub(crate) struct Header {
    pub modifiers: Modifiers,
    /// `None` for a constructor or a finaliser.
    pub ty: Option<TypeRef>,
    /// The tokens of `IList<T>` in `void IList<T>.Add(T item)`.
    pub interface: Range<usize>,
    pub operator: Option<Operator>,
    /// Empty for an operator or an indexer.
    pub name: Span,
    pub type_parameters: Vec<Name>,
    pub parameters: Vec<Formal>,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Modifiers {
    pub is_abstract: bool,
    pub is_async: bool,
    pub is_const: bool,
    pub is_event: bool,
    pub is_extern: bool,
    pub is_partial: bool,
    pub is_static: bool,
}

#[derive(Clone, Debug)]
pub struct Operator {
    /// Such as `+` or `true`, or for a conversion `implicit` or `explicit`.
    pub symbol: Name,
    pub is_checked: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Form {
    #[default]
    Method,
    Constructor,
    /// A field, a property, an indexer or an event.
    Value,
}

/// One parameter. A lambda's may lack the type, and an `extension` block's the name.
#[derive(Default)]
pub(crate) struct Formal {
    pub attributes: Vec<Attribute>,
    pub passing: Passing,
    pub is_params: bool,
    pub ty: Option<TypeRef>,
    pub is_nullable: bool,
    pub name: Span,
    pub is_optional: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// Its last name, without the suffix `Attribute`.
    pub name: Name,
    /// The properties that it sets to `true`.
    pub flags: Vec<Name>,
}

impl Cursor<'_> {
    /// Reads a member up to its constraints, its body or its initial value.
    pub fn header(&mut self) -> Parsed<Header> {
        let mut header = Header { modifiers: self.modifiers(), ..Header::default() };
        if self.word() == "event" || self.word() == "delegate" && self.peek(1) != Kind::Star {
            header.modifiers.is_event = self.bump() == "event";
            self.modifiers();
        }
        let is_finaliser = self.eat(Kind::Tilde);
        let conversion = matches!(self.word(), "implicit" | "explicit").then(|| self.bump());
        let after_name = self.code.after_type_arguments(self.at + 1).unwrap_or(self.at + 1);
        // In `Cache(int size)` and `extension<T>(T value)` no type comes before the name.
        if self.is_identifier() && self.code.kind(after_name) == Kind::OpenParen {
            header.form = if is_finaliser { Form::Method } else { Form::Constructor };
        } else if conversion.is_none() {
            header.ty = Some(self.type_ref()?);
        }
        let first = self.at;
        while self.is_identifier() {
            let dot = self.code.after_type_arguments(self.at + 1).unwrap_or(self.at + 1);
            if self.code.kind(dot) != Kind::Dot {
                break;
            }
            (header.interface, self.at) = (first..dot, dot + 1);
        }
        if self.eat_word("operator") {
            let is_checked = self.eat_word("checked");
            if conversion.is_some() {
                header.ty = Some(self.type_ref()?);
            }
            let mut symbol = Name::new(conversion.unwrap_or_default());
            while !matches!(self.kind(), Kind::OpenParen | Kind::End) {
                symbol += self.bump();
            }
            header.operator = Some(Operator { symbol, is_checked });
        } else if !self.eat_word("this") {
            header.name = self.identifier()?;
            header.type_parameters = self.type_parameters()?;
        }
        match self.kind() {
            Kind::OpenParen => header.parameters = self.parameters(Kind::CloseParen, true)?,
            Kind::OpenBracket if header.name == Span::default() => {
                header.parameters = self.parameters(Kind::CloseBracket, true)?;
                header.form = Form::Value;
            }
            _ => header.form = Form::Value,
        }
        Ok(header)
    }

    pub fn modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::default();
        while self.code.is_modifier(self.at) {
            match self.bump() {
                "async" => modifiers.is_async = true,
                "static" => modifiers.is_static = true,
                "const" => modifiers.is_const = true,
                "abstract" => modifiers.is_abstract = true,
                "extern" => modifiers.is_extern = true,
                "partial" => modifiers.is_partial = true,
                _ => {}
            }
        }
        modifiers
    }

    pub fn type_parameters(&mut self) -> Parsed<Vec<Name>> {
        if self.kind() != Kind::Less {
            return Ok(Vec::new());
        }
        let types = self.type_arguments::<TypeRef>();
        let types = types.ok_or_else(|| self.expected("a type parameter"))?;
        Ok(types.into_iter().map(|ty| ty.name).collect())
    }

    /// `where T : class, new() where U : T`
    pub fn skip_constraints(&mut self) {
        if self.word() == "where" {
            self.skip_until(&[Kind::OpenBrace, Kind::Arrow, Kind::Semicolon]);
        }
    }

    fn skip_until(&mut self, ends: &[Kind]) {
        while !ends.contains(&self.kind()) && self.kind() != Kind::End {
            self.at = self.code.after_group(self.at);
        }
    }

    /// Reads the list that opens here. Unless it `is_typed`, a lone word is a name.
    pub fn parameters(&mut self, close: Kind, is_typed: bool) -> Parsed<Vec<Formal>> {
        let mut parameters = Vec::new();
        self.at += 1;
        while self.kind() != close {
            parameters.push(self.parameter(close, is_typed)?);
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(close)?;
        Ok(parameters)
    }

    fn parameter(&mut self, close: Kind, is_typed: bool) -> Parsed<Formal> {
        let attributes = self.attributes();
        let (mut passing, mut is_params) = (Passing::Value, false);
        loop {
            match self.word() {
                "ref" => passing = Passing::Ref,
                "out" => passing = Passing::Out,
                "readonly" | "in" => passing = Passing::Value,
                "params" => is_params = true,
                "this" => {}
                "scoped" if self.code.is_modifier(self.at) => {}
                _ => break,
            }
            self.at += 1;
        }
        let is_name = !is_typed && [close, Kind::Comma, Kind::Assign].contains(&self.peek(1));
        let ty = if is_name { None } else { Some(self.type_ref()?) };
        let is_nullable = self.follows_nullable_type();
        let has_name = is_name || self.kind() == Kind::Word;
        let name = if has_name { self.identifier()? } else { Span::default() };
        // A default value is a constant, so nothing in it is captured.
        let is_optional = self.eat(Kind::Assign);
        if is_optional {
            self.skip_until(&[close, Kind::Comma]);
        }
        Ok(Formal { attributes, passing, is_params, ty, is_nullable, name, is_optional })
    }

    /// Whether the type before the name here ends in `?`.
    pub fn follows_nullable_type(&self) -> bool {
        self.code.kind(self.at.wrapping_sub(1)) == Kind::Question
    }

    pub fn skip_attributes(&mut self) {
        while self.kind() == Kind::OpenBracket {
            self.skip();
        }
    }

    /// Reads `[A, B(1)] [return: C]`.
    pub fn attributes(&mut self) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        while self.kind() == Kind::OpenBracket {
            let mut inside = self.code.cursor(self.at + 1);
            inside.at += if inside.peek(1) == Kind::Colon { 2 } else { 0 };
            while let Ok(ty) = inside.type_in(Position::Operand) {
                let name = ty.name.strip_suffix("Attribute").unwrap_or(&ty.name).into();
                attributes.push(Attribute { name, flags: inside.flags() });
                if !inside.eat(Kind::Comma) {
                    break;
                }
            }
            self.skip();
        }
        attributes
    }

    /// Reads an attribute's arguments, if it has any.
    fn flags(&mut self) -> Vec<Name> {
        if self.kind() != Kind::OpenParen {
            return Vec::new();
        }
        let (code, open) = (self.code, self.at);
        self.skip();
        let is_flag =
            |&at: &usize| code.kind(at + 1) == Kind::Assign && code.word(at + 2) == "true";
        (open..self.at).filter(is_flag).map(|at| name_of(code.word(at))).collect()
    }
}
