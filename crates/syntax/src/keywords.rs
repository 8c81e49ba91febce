//! The keywords of C#.

/// Whether the word can never be a name.
#[rustfmt::skip]
pub(crate) fn is_reserved(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase()) && (
        is_predefined_type(word) || is_modifier(word) || matches!(word,
            "as" | "base" | "break" | "case" | "catch" | "checked" | "class" | "continue" | "default"
            | "delegate" | "do" | "else" | "enum" | "event" | "explicit" | "false" | "finally" | "for"
            | "foreach" | "goto" | "if" | "implicit" | "in" | "interface" | "is" | "lock" | "namespace"
            | "null" | "operator" | "out" | "params" | "return" | "sizeof" | "stackalloc" | "struct"
            | "switch" | "this" | "throw" | "true" | "try" | "typeof" | "unchecked" | "using" | "while"
        )
    )
}

#[rustfmt::skip]
pub fn is_predefined_type(word: &str) -> bool {
    matches!(word,
        "bool" | "byte" | "char" | "decimal" | "double" | "float" | "int" | "long" | "object" | "sbyte"
        | "short" | "string" | "uint" | "ulong" | "ushort" | "void"
    )
}

#[rustfmt::skip]
pub(crate) fn is_modifier(word: &str) -> bool {
    matches!(word,
        "abstract" | "const" | "extern" | "fixed" | "internal" | "new" | "override" | "private"
        | "protected" | "public" | "readonly" | "ref" | "sealed" | "static" | "unsafe" | "virtual"
        | "volatile"
    )
}

/// A modifier that can also be a name.
pub(crate) fn is_contextual_modifier(word: &str) -> bool {
    matches!(word, "async" | "closed" | "file" | "partial" | "required" | "safe" | "scoped")
}

/// A word that, inside a query expression, starts or goes on with a clause.
#[rustfmt::skip]
pub(crate) fn is_query_keyword(word: &str) -> bool {
    matches!(word,
        "ascending" | "by" | "descending" | "equals" | "from" | "group" | "into" | "join" | "let" | "on"
        | "orderby" | "select" | "where"
    )
}
