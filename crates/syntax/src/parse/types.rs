//! Types. One walk both builds a [`TypeRef`] and, building nothing, looks ahead for one.

use super::Parsed;
use crate::cursor::Cursor;
use crate::keywords::{is_predefined_type, is_query_keyword};
use crate::lexer::Kind;
use crate::{TypeRef, name_of};

/// What is nested deeper than this is not taken for a type, which also bounds every look ahead.
const MAX_NESTING: u32 = 100;

/// What reading a type gives.
pub(crate) trait Built: Sized {
    fn new(qualifier: Option<&str>, name: &str, arguments: Vec<Self>) -> Self;
}

impl Built for () {
    fn new(_: Option<&str>, _: &str, _: Vec<()>) {}
}

impl Built for TypeRef {
    fn new(qualifier: Option<&str>, name: &str, arguments: Vec<Self>) -> Self {
        Self { qualifier: qualifier.map(name_of), ..Self::generic(name, arguments) }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Position {
    /// Where a `?` or a `*` after a type is part of it.
    Declaration,
    /// After `is` or `as`, or in a pattern, where it may be an operator: `x is T ? a : b`.
    Operand,
}

impl Cursor<'_> {
    pub fn type_ref(&mut self) -> Parsed<TypeRef> {
        self.type_in(Position::Declaration)
    }

    pub fn type_in(&mut self, position: Position) -> Parsed<TypeRef> {
        self.nested_type(position, 0).ok_or_else(|| self.expected("a type"))
    }

    /// `None` for `var`.
    pub fn type_or_var(&mut self) -> Parsed<Option<TypeRef>> {
        if self.word() == "var" && matches!(self.peek(1), Kind::Word | Kind::End) {
            self.at += 1;
            return Ok(None);
        }
        Ok(Some(self.type_ref()?).filter(|ty| ty.name != "var"))
    }

    /// The place after the type that starts here, if one does.
    pub fn past_type(mut self, position: Position) -> Option<Self> {
        self.nested_type::<()>(position, 0).map(|()| self)
    }

    /// The place after a type and a name, if those start here.
    pub fn past_declaration(self) -> Option<Self> {
        let mut name = self.past_type(Position::Declaration)?;
        name.is_identifier().then(|| {
            name.at += 1;
            name
        })
    }

    /// Reads `<A, B>`, which may be a list of type parameters.
    pub fn type_arguments<T: Built>(&mut self) -> Option<Vec<T>> {
        self.nested_arguments(0)
    }

    /// Whether `[]` or `[,]` starts `ahead` tokens on.
    pub fn is_rank(&self, ahead: usize) -> bool {
        self.peek(ahead) == Kind::OpenBracket
            && matches!(self.peek(ahead + 1), Kind::CloseBracket | Kind::Comma)
    }

    fn nested_type<T: Built>(&mut self, position: Position, mut depth: u32) -> Option<T> {
        let mut ty = match self.kind() {
            _ if depth >= MAX_NESTING => return None,
            Kind::OpenParen => self.tuple_type(depth)?,
            Kind::Word if self.peek(1) == Kind::Star && self.word() == "delegate" => {
                self.function_pointer(depth)?
            }
            Kind::Word => self.named_type(depth)?,
            _ => return None,
        };
        while depth < MAX_NESTING {
            match self.kind() {
                Kind::OpenBracket if self.is_rank(0) => {
                    ty = T::new(None, "Array", vec![ty]);
                    depth += 1;
                }
                Kind::Question | Kind::Star if position == Position::Declaration => {}
                Kind::Question if !self.starts_branch() => {}
                _ => return Some(ty),
            }
            self.skip();
        }
        None
    }

    /// Whether the `?` here has the first branch of a conditional after it.
    fn starts_branch(&self) -> bool {
        let next = self.at + 1;
        match self.peek(1) {
            // `x as int?[]` and `x is T ? [] : y`
            _ if self.is_rank(1) => self.code.kind(self.code.after(next)) == Kind::Colon,
            // `let n = x as int? select n`
            Kind::Word if is_query_keyword(self.peek_word(1)) && self.peek_word(1) != "from" => {
                !matches!(self.peek(2), Kind::Word | Kind::OpenParen)
            }
            _ => self.code.starts_expression(next),
        }
    }

    fn named_type<T: Built>(&mut self, depth: u32) -> Option<T> {
        let mut qualifier = None;
        loop {
            let name = self.word();
            let is_name = self.is_identifier();
            if !is_name && !is_predefined_type(name) {
                return None;
            }
            self.at += 1;
            let is_generic = is_name && self.kind() == Kind::Less;
            let arguments = if is_generic { self.nested_arguments(depth)? } else { Vec::new() };
            if !is_name || !self.eat(Kind::Dot) {
                return Some(T::new(qualifier, name, arguments));
            }
            qualifier = Some(name);
        }
    }

    fn tuple_type<T: Built>(&mut self, depth: u32) -> Option<T> {
        let mut elements = Vec::new();
        while elements.is_empty() || self.kind() == Kind::Comma {
            self.at += 1;
            elements.push(self.nested_type(Position::Declaration, depth + 1)?);
            self.at += usize::from(self.is_identifier());
        }
        (elements.len() > 1 && self.eat(Kind::CloseParen))
            .then(|| T::new(None, "ValueTuple", elements))
    }

    /// `delegate* unmanaged[Cdecl]<int, void>`
    fn function_pointer<T: Built>(&mut self, depth: u32) -> Option<T> {
        self.at += 2;
        self.eat(Kind::Word);
        self.skip_attributes();
        self.nested_arguments::<()>(depth).map(|_| T::new(None, "delegate", Vec::new()))
    }

    fn nested_arguments<T: Built>(&mut self, depth: u32) -> Option<Vec<T>> {
        let mut types = Vec::new();
        if !self.eat(Kind::Less) {
            return None;
        }
        // `typeof(Dictionary<,>)`
        if matches!(self.kind(), Kind::Comma | Kind::Greater) {
            while self.eat(Kind::Comma) {}
            return self.eat(Kind::Greater).then_some(types);
        }
        loop {
            self.skip_attributes();
            while matches!(self.word(), "in" | "out" | "ref" | "readonly") {
                self.at += 1;
            }
            types.push(self.nested_type(Position::Declaration, depth + 1)?);
            if !self.eat(Kind::Comma) {
                return self.eat(Kind::Greater).then_some(types);
            }
        }
    }
}
