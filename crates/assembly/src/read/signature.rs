//! The types of fields, methods and locals (ECMA-335 II.23.2).

use super::bytes::Cursor;
use super::{Result, Table, Token};

const MAX_DEPTH: u32 = 64;

#[derive(Clone, Debug)]
pub enum Type {
    /// By its name in IL, such as `int32`.
    Primitive(&'static str),
    /// A row of `TypeDef` or `TypeRef`.
    Named {
        token: Token,
        is_value: bool,
        arguments: Vec<Type>,
    },
    /// With rank 0, the usual array of one dimension.
    Array(Box<Type>, u32),
    Pointer(Box<Type>),
    Reference(Box<Type>),
    Pinned(Box<Type>),
    Modified {
        inner: Box<Type>,
        is_required: bool,
        by: Token,
    },
    ClassParameter(u32),
    MethodParameter(u32),
    Function(Box<Signature>),
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub has_this: bool,
    pub generic_count: u32,
    pub result: Type,
    pub parameters: Vec<Type>,
}

impl Signature {
    pub fn parse(blob: &[u8]) -> Result<Self> {
        signature(&mut Cursor::new(blob, "a signature"), 0)
    }
}

impl Type {
    pub fn parse(blob: &[u8]) -> Result<Self> {
        parse(&mut Cursor::new(blob, "a signature"), 0)
    }

    pub fn of_field(blob: &[u8]) -> Result<Self> {
        Self::parse(blob.get(1..).unwrap_or_default())
    }

    /// The locals of a method, or the arguments of a generic one.
    pub fn list(blob: &[u8]) -> Result<Vec<Self>> {
        let mut cursor = Cursor::new(blob, "a signature");
        cursor.u8()?;
        counted(&mut cursor, 0)
    }

    /// Without modifiers.
    pub fn bare(&self) -> &Type {
        match self {
            Self::Modified { inner, .. } | Self::Pinned(inner) => inner.bare(),
            _ => self,
        }
    }

    /// Without modifiers and without `ref`.
    pub fn referent(&self) -> &Type {
        if let Self::Reference(inner) = self.bare() { inner.bare() } else { self.bare() }
    }

    pub fn is_reference(&self) -> bool {
        matches!(self.bare(), Self::Reference(_))
    }

    pub fn is_void(&self) -> bool {
        matches!(self.bare(), Self::Primitive("void"))
    }

    /// Whether a value of the type can hold no other object.
    pub fn is_plain(&self) -> bool {
        matches!(self.bare(), Self::Primitive(name) if !matches!(*name, "object" | "typedref"))
    }

    pub fn token(&self) -> Option<Token> {
        if let Self::Named { token, .. } = self.referent() { Some(*token) } else { None }
    }

    pub fn arguments(&self) -> &[Type] {
        if let Self::Named { arguments, .. } = self.referent() { arguments } else { &[] }
    }
}

fn signature(cursor: &mut Cursor, depth: u32) -> Result<Signature> {
    let convention = cursor.u8()?;
    let generic_count = if convention & 0x10 != 0 { cursor.unsigned()? } else { 0 };
    let count = cursor.unsigned()?;
    Ok(Signature {
        // With an explicit `this`, it is among the parameters.
        has_this: convention & 0x60 == 0x20,
        generic_count,
        result: parse(cursor, depth)?,
        parameters: (0..count).map(|_| parse(cursor, depth)).collect::<Result<_>>()?,
    })
}

fn counted(cursor: &mut Cursor, depth: u32) -> Result<Vec<Type>> {
    (0..cursor.unsigned()?).map(|_| parse(cursor, depth)).collect()
}

fn token(cursor: &mut Cursor) -> Result<Token> {
    let coded = cursor.unsigned()?;
    let table = [Table::TypeDef, Table::TypeRef, Table::TypeSpec, Table::Unused];
    Ok(Token::new(table[coded as usize & 3], coded >> 2))
}

fn parse(cursor: &mut Cursor, depth: u32) -> Result<Type> {
    #[rustfmt::skip]
    const PRIMITIVES: [&str; 14] = [
        "void", "bool", "char", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64",
        "uint64", "float32", "float64", "string",
    ];
    if depth > MAX_DEPTH {
        return Err(cursor.damaged());
    }
    let inner = |cursor: &mut Cursor| parse(cursor, depth + 1).map(Box::new);
    Ok(match cursor.u8()? {
        code @ 0x01..=0x0e => Type::Primitive(PRIMITIVES[usize::from(code) - 1]),
        0x0f => Type::Pointer(inner(cursor)?),
        0x10 => Type::Reference(inner(cursor)?),
        code @ (0x11 | 0x12) => {
            Type::Named { token: token(cursor)?, is_value: code == 0x11, arguments: Vec::new() }
        }
        0x13 => Type::ClassParameter(cursor.unsigned()?),
        0x14 => {
            let array = Type::Array(inner(cursor)?, cursor.unsigned()?.min(32));
            for _sizes_then_bounds in 0..2 {
                (0..cursor.unsigned()?).try_for_each(|_| cursor.unsigned().map(drop))?;
            }
            array
        }
        0x15 => Type::Named {
            is_value: cursor.u8()? == 0x11,
            token: token(cursor)?,
            arguments: counted(cursor, depth + 1)?,
        },
        0x16 => Type::Primitive("typedref"),
        0x18 => Type::Primitive("native int"),
        0x19 => Type::Primitive("native uint"),
        0x1b => Type::Function(Box::new(signature(cursor, depth + 1)?)),
        0x1c => Type::Primitive("object"),
        0x1d => Type::Array(inner(cursor)?, 0),
        0x1e => Type::MethodParameter(cursor.unsigned()?),
        code @ (0x1f | 0x20) => {
            Type::Modified { is_required: code == 0x1f, by: token(cursor)?, inner: inner(cursor)? }
        }
        // The mark before the variable arguments of a call.
        0x41 => *inner(cursor)?,
        0x45 => Type::Pinned(inner(cursor)?),
        _ => return Err(cursor.damaged()),
    })
}
