//! Reads the attributes of a tag, and decides which values are C# and which become closures.

use super::markup::Tag;
use super::{Hidden, Reader, components, identifier};
use crate::lexer::{self, Kind};
use crate::{Span, parse};

impl<'a> Reader<'a> {
    /// Reads to the end of a start tag. False if the tag closes itself.
    pub(super) fn attributes(&mut self, tag: &mut Tag<'a>) -> bool {
        loop {
            self.skip_space();
            if self.eat("/>") {
                return false;
            }
            if self.eat(">") || self.at == self.text.len() || self.peek(0) == b'<' {
                return true;
            }
            let is_directive = self.is_component && self.peek(1).is_ascii_alphabetic();
            match self.peek(0) {
                // A component takes a comment here for a parameter, so it is no place for a mark.
                b'@' if self.peek(1) == b'*' => {
                    self.at += 2;
                    self.skip_past("*@", self.since(self.at - 2));
                }
                b'@' if !is_directive => self.transition(Hidden::Write, None),
                b'/' => self.at += 1,
                _ => self.attribute(tag),
            }
        }
    }

    fn attribute(&mut self, tag: &mut Tag<'a>) {
        let start = self.at;
        self.eat("@");
        self.skip_to(|byte| byte.is_ascii_whitespace() || b"=/<>@".contains(&byte));
        let span = self.since(start);
        let name = span.of(self.text);
        tag.has_attributes |= name != "Context";
        self.skip_space();
        if !self.eat("=") {
            return;
        }
        self.skip_space();
        let quote = Some(self.peek(0)).filter(|byte| matches!(byte, b'"' | b'\''));
        self.at += usize::from(quote.is_some());
        let value = Value { name: span, quote };
        let plain = &self.rest()[..value.length(self.rest(), false)];
        match name.strip_prefix('@') {
            Some(directive) => match directive_call(directive, tag) {
                Some((call, wrapping)) => self.code_value(value, call, wrapping),
                None => self.text_value(value, Hidden::Write),
            },
            None if tag.is_component && name == "Context" => {
                tag.context = Some(identifier(plain)).filter(|name| !name.is_empty());
                self.text_value(value, Hidden::Write);
            }
            None if tag.is_component && components::is_type_argument(name, plain) => {
                self.at += plain.len();
            }
            None if tag.is_component && self.is_code(tag.name, name, plain) => {
                self.code_value(value, Hidden::Parameter, AS_IT_IS);
            }
            None if tag.is_component => self.text_value(value, Hidden::Parameter),
            None if self.is_component && name.starts_with("on") && plain.starts_with('@') => {
                self.text_value(value, Hidden::Handler);
            }
            None => self.text_value(value, Hidden::Write),
        }
        match quote {
            Some(_) if self.at == self.text.len() => self.unclosed(span),
            Some(_) => self.at += 1,
            None => {}
        }
    }

    /// Whether a parameter's value that has no `@` in front is C#, and could matter if it is.
    fn is_code(&self, component: &str, parameter: &str, value: &str) -> bool {
        let mut previous = Kind::End;
        let mut tokens = std::iter::successors(lexer::token_at(value, 0), |token| {
            lexer::token_at(value, token.span.end as usize)
        });
        !value.trim_start().starts_with('@')
            && tokens.any(|token| {
                match (std::mem::replace(&mut previous, token.kind), token.kind) {
                    (Kind::Dot, _) => false,
                    (_, Kind::Word) => self.words.contains(token.span.of(value)),
                    (_, kind) => kind == Kind::Arrow,
                }
            })
            && components::takes_code(self.components, component, parameter, value)
            && parse::is_expression(&value.replace('@', " "))
    }

    /// Text, with code after each `@`.
    fn text_value(&mut self, value: Value, call: Hidden) {
        loop {
            self.at += value.length(self.rest(), true);
            if self.peek(0) != b'@' {
                return;
            }
            self.at_sign(call, (call != Hidden::Write).then_some(value.name));
        }
    }

    /// One C# expression, in which an `@` changes nothing.
    fn code_value(&mut self, value: Value, call: Hidden, (opening, closing): Wrapping) {
        let call = self.out.open(call, value.name, opening);
        loop {
            let start = self.at;
            self.at += value.length(self.rest(), true);
            self.copy_since(start);
            if self.peek(0) != b'@' {
                break;
            }
            if !self.escape_or_comment() {
                self.at += 1;
                self.expression();
            }
        }
        self.out.close(call, closing, self.at);
    }
}

#[derive(Clone, Copy)]
struct Value {
    /// Of the attribute.
    name: Span,
    quote: Option<u8>,
}

impl Value {
    /// How much of `text` comes before the end of the value, or with `to_sign` before an `@`.
    fn length(self, text: &str, to_sign: bool) -> usize {
        let ends = |(at, byte): (usize, u8)| match self.quote {
            _ if byte == b'@' => to_sign,
            Some(quote) => byte == quote,
            None => {
                byte.is_ascii_whitespace()
                    || byte == b'>'
                    || text.as_bytes()[at..].starts_with(b"/>")
            }
        };
        text.bytes().enumerate().position(ends).unwrap_or(text.len())
    }
}

/// The code before and after a value.
type Wrapping = (&'static str, &'static str);

const AS_IT_IS: Wrapping = ("(", ");");
const SETTER: Wrapping = ("(__value=>", "=__value);");
const GETTER: Wrapping = ("(()=>", ");");

/// What becomes of the value of `@name:modifier`. `None` if it is text.
fn directive_call(directive: &str, tag: &Tag) -> Option<(Hidden, Wrapping)> {
    let (name, modifier) = directive.split_once(':').unwrap_or((directive, ""));
    let is_bind = name == "bind" || name.starts_with("bind-");
    Some(match modifier {
        "" if is_bind => (Hidden::Bind, SETTER),
        "" if name == "ref" => (Hidden::Reference, SETTER),
        "" if name.starts_with("on") => (Hidden::Handler, AS_IT_IS),
        "" if name == "attributes" => (Hidden::Parameter, AS_IT_IS),
        "" if name == "key" => (Hidden::Write, AS_IT_IS),
        "set" | "after" => (Hidden::Handler, AS_IT_IS),
        // The framework's inputs are also given `ValueExpression`, a lambda around the value.
        "get" if tag.is_component && tag.name.starts_with("Input") => (Hidden::Bind, GETTER),
        "get" | "culture" | "preventDefault" | "stopPropagation" => (Hidden::Write, AS_IT_IS),
        _ => return None,
    })
}
